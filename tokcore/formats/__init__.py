"""One module for each file format, recognised by content."""

from tokcore.formats.reading import from_spec, read

__all__ = ["from_spec", "read"]

"""One module for each file format, recognised by content."""

from tokcore.formats.reader import from_spec, matches_digest, read

__all__ = ["from_spec", "matches_digest", "read"]

"""One module for each file format, recognised by content."""

from tokcore.formats.reader import digest_without_class_files, from_spec, read

__all__ = ["digest_without_class_files", "from_spec", "read"]

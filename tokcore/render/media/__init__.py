"""One module for each medium that a document is drawn in."""

"""Links that show someone else the same page, and the store behind the larger ones."""

"""One reader for each API, log export and data set shape. `records` chooses among them."""

"""Offsets of tokens in a text, worked out from their ids."""

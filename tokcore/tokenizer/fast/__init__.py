"""Faster libraries than the references, and the guard that keeps their ids the same."""

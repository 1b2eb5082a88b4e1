"""The Edit page's inputs and views."""

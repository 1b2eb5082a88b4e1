"""The libraries that encode, each behind the Engine interface."""

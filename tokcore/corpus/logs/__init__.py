"""Request logs: the bill, where the tokens go, and what prompt caching would save."""

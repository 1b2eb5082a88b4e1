"""Each report's layout and figures."""

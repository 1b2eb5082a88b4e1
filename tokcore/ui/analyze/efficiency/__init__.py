"""The efficiency report on the Analyze page, and its settings."""

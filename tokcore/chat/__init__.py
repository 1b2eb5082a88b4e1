"""Chat requests, and how each model frames them."""

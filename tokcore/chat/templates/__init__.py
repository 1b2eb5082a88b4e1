"""Chat templates: finding the shapes that one expects, rendering it, and checking the text."""

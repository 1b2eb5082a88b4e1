"""Small, plain versions of what tokenizers do, for showing it one step at a time."""

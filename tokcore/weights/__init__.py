"""A model's safetensors and configs, read and rewritten without PyTorch."""

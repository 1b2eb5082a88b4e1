"""Counting and pricing many documents."""

import lazy_loader

from tokcore.documents.files import Texts, Upload  # noqa: F401

# The exports are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

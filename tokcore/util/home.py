"""The cache and data folders. Neither is created until something is written there."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Downloads: safe to delete."""
    home = os.environ.get("TOKCORE_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("tokcore")


def data_folder() -> Path:
    """What users stored, such as shares."""
    home = os.environ.get("TOKCORE_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("tokcore")

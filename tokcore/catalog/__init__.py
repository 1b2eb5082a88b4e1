"""Names, Hub ids and paths to tokenizers; models' context windows and prices."""

from tokcore.catalog.loading import Source, load, load_all, load_counter, load_counters, load_public
from tokcore.catalog.names import DEFAULT_LINEUP, full_title, offered_names, title

__all__ = [
    "DEFAULT_LINEUP",
    "Source",
    "full_title",
    "load",
    "load_all",
    "load_counter",
    "load_counters",
    "load_public",
    "offered_names",
    "title",
]

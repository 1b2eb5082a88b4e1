"""Deleting, adding and trimming, with results that stay sound."""

from tokcore.edit.editor import Editor
from tokcore.edit.reports import Change, EditReport, SizeCurve
from tokcore.edit.steps import Recipe

__all__ = ["Change", "EditReport", "Editor", "Recipe", "SizeCurve"]

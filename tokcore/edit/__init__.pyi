from .editor import Editor as Editor
from .reports import Change as Change
from .reports import EditReport as EditReport
from .reports import SizeCurve as SizeCurve
from .steps import EditRecipe as EditRecipe

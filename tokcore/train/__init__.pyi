from .build import build_vocab as build_vocab
from .build import train_sizes as train_sizes
from .check import check_model as check_model
from .fit import measure_fit as measure_fit
from .fit import measure_sizes as measure_sizes
from .recipe import Recipe as Recipe

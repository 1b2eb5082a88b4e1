from .efficiency import analyze as analyze
from .model_comparison import compare_models as compare_models

from .efficiency import analyze as analyze

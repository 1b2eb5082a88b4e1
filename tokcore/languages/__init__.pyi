from .measure import measure_languages as measure_languages
from .parallel import ParallelText as ParallelText
from .reader import read_parallel as read_parallel
from .report import LanguagesReport as LanguagesReport
from .totals import estimate_premium as estimate_premium

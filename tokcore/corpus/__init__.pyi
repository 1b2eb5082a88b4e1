from .counting import count_corpus as count_corpus
from .counting import token_frequencies as token_frequencies
from .frequencies import TokenFrequencies as TokenFrequencies
from .report import CorpusReport as CorpusReport

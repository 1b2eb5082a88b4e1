"""Logged calls and their prices, which several test files use."""

from tests.chat.test_readers import ASKED
from tokcore import count_corpus
from tokcore.documents import Texts

GEMINI = {"contents": [{"role": "user", "parts": [{"text": "Tide?"}]}]}
GEMINI_USAGE = {"promptTokenCount": 1000, "candidatesTokenCount": 100}
GENERATED = {"candidates": [{"content": {"parts": [{"text": "High."}]}}]}
GENERATED |= {"modelVersion": "gemini-2.5-flash", "usageMetadata": GEMINI_USAGE}
SENT = {"model": "gpt-4o", "messages": ASKED}
# 1,000 tokens in and 100 out, at the listed prices. Bedrock's regional endpoints add a tenth.
ON_GPT, ON_GEMINI, ON_BEDROCK = 0.0035, 0.00055, 0.0045 * 1.1


def counted(*records):
    return count_corpus(Texts(list(records)), "llama3")

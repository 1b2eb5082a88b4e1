"""The providers' rules for prompt caching, as their documentation stated them in late 2026."""

import re
from functools import lru_cache
from typing import NamedTuple

from tokcore.catalog.model_names import parse_model_name
from tokcore.chat.request import Request

_MINUTE, _HOUR = 60, 3600


class CacheRule(NamedTuple):
    least: int
    """A shorter prefix is not cached."""
    step: int
    """A cached prefix is a multiple of this many tokens."""
    seconds: int
    """How long a prefix is kept after its last use."""
    published: bool = True

    def reusable(self, tokens: int) -> int:
        return tokens - tokens % self.step if tokens >= self.least else 0


def _claude(least: int) -> CacheRule:
    return CacheRule(least, 1, 5 * _MINUTE)


# The first pattern that matches the start of a model's key applies.
_RULES = {
    r"claude-(opus-4-[56]|4-[56]-opus|haiku-4-5|4-5-haiku)\b": _claude(4096),
    r"claude-(opus-4-7|4-7-opus|mythos-preview|3(-5)?-haiku|haiku-3)\b": _claude(2048),
    r"claude-((fable|mythos|opus)-5|(sonnet|haiku)-5-5)\b": _claude(512),
    r"claude": _claude(1024),
    r"gpt-(5-[6-9]|[6-9])\b": CacheRule(1024, 1, 30 * _MINUTE),
    r"gpt-5-5\b": CacheRule(2048, 2048, 24 * _HOUR),
    r"(chat)?gpt-(?!oss)|o\d\b|codex|computer-use": CacheRule(1024, 128, 5 * _MINUTE),
    # Google publishes no lifetime for its implicit cache, and DeepSeek says "hours to days".
    r"gemini-2-5\b": CacheRule(2048, 1, 5 * _MINUTE),
    r"gemini-3-flash": CacheRule(1024, 1, 5 * _MINUTE),
    r"gemini-[3-9]": CacheRule(4096, 1, 5 * _MINUTE),
    r"deepseek-(?!r1-distill)": CacheRule(64, 64, 2 * _HOUR),
}
_ASSUMED = CacheRule(1024, 1, 5 * _MINUTE, published=False)


@lru_cache(maxsize=256)
def cache_rule(model: str) -> CacheRule:
    key = parse_model_name(model).key
    return next((rule for pattern, rule in _RULES.items() if re.match(pattern, key)), _ASSUMED)


def lifetime(rule: CacheRule, request: Request) -> int:
    """In seconds. A request can ask for longer than the default."""
    return max(rule.seconds, request.cache_seconds)

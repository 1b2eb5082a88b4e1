"""The `usage` of a logged response, in the units that `genai-prices` prices."""

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from tokcore.chat.readers.values import snake_fields
from tokcore.tokenizer.pipeline import Json

if TYPE_CHECKING:
    from genai_prices.types import Provider

Usage = dict[str, int]
"""`input_tokens` includes cached tokens, and `output_tokens` includes reasoning. No value is 0."""

INPUT, OUTPUT = "input_tokens", "output_tokens"
CACHE_READ, CACHE_WRITE = "cache_read_tokens", "cache_write_tokens"
HOUR_CACHE_WRITE = "cache_write_1h_tokens"
"""Of the cache writes, those that are kept for an hour."""
REASONING = "output_reasoning_tokens"

# Where gateways and compatible APIs put figures that OpenAI's own form lacks.
_ALSO_AT = {
    CACHE_READ: (
        ("cache_read_input_tokens",),
        ("prompt_cache_hit_tokens",),
        ("num_cached_tokens",),
        ("cached_tokens",),
        ("cached_input_tokens",),
        ("input_cached_tokens",),
        ("cache_read_tokens",),
        ("input_token_details", "cache_read"),
        ("input_token_details", "cache_read_tokens"),
    ),
    CACHE_WRITE: (
        ("cache_creation_input_tokens",),
        ("prompt_tokens_details", "cache_creation_tokens"),
        ("cache_write_tokens",),
        ("input_token_details", "cache_creation"),
        ("input_token_details", "cache_write_tokens"),
    ),
    HOUR_CACHE_WRITE: (
        ("prompt_tokens_details", "cache_creation_token_details", "ephemeral_1h_input_tokens"),
    ),
    REASONING: (("output_token_details", "reasoning"), ("reasoning_tokens",)),
}
_LANGFUSE_DETAILS = {
    CACHE_READ: re.compile("cached|cache_read"),
    CACHE_WRITE: re.compile("cache_(creation|write)(?!.*(5m|1h))"),
    HOUR_CACHE_WRITE: re.compile("cache_(creation|write).*1h"),
    REASONING: re.compile("reasoning"),
}
_MOST_TOKENS = 10**12


def billed_usage(raw: Json | None) -> Usage | None:
    """None where the record states no tokens, as for a failed request, or states nonsense."""
    if not raw:
        return None
    with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        usage = {unit: int(count) for unit, count in _read(_numbers(raw)).items() if count}
        if all(0 < count < _MOST_TOKENS for count in usage.values()):
            cached = usage.get(CACHE_READ, 0) + usage.get(CACHE_WRITE, 0)
            if cached > usage.get(INPUT, 0):  # A gateway left them out of the input.
                usage[INPUT] = usage.get(INPUT, 0) + cached
            return usage if INPUT in usage or OUTPUT in usage else None
    return None


def _read(raw: Json) -> Json:
    snake = snake_fields(raw)
    if "prompt_token_count" in snake:
        return _extract("google", "default", _camel_case(raw))
    if "total_input_tokens" in snake:  # Gemini's Interactions API counts thoughts apart.
        thoughts = snake.get("total_thought_tokens", 0)
        return {
            INPUT: snake["total_input_tokens"] + snake.get("total_tool_use_tokens", 0),
            OUTPUT: snake.get("total_output_tokens", 0) + thoughts,
            CACHE_READ: snake.get("total_cached_tokens"),
            REASONING: thoughts,
        }
    if "billed_units" in snake:
        return _extract("cohere", "default", snake)
    if "input" in snake or "output" in snake:
        return _from_langfuse(snake)
    if "inputTokens" in raw:
        usage = _extract("aws", "default", {"outputTokens": 0} | raw)
    elif INPUT in snake and snake.keys().isdisjoint(
        ("input_tokens_details", "input_token_details")
    ):
        usage = _extract("anthropic", "default", {OUTPUT: 0} | snake)
    elif INPUT in snake:
        usage = _extract("openai", "responses", {OUTPUT: 0} | snake)
    else:
        given = {"prompt_tokens": 0 if "completion_tokens" in snake else snake.get("total_tokens")}
        usage = _extract("openai", "chat", given | {"completion_tokens": 0} | snake)
    for unit, paths in _ALSO_AT.items():
        usage[unit] = usage.get(unit) or max(_number_at(snake, path) for path in paths)
    # xAI reports reasoning beside the completion, not within it.
    if snake.get("total_tokens") == usage[INPUT] + usage[OUTPUT] + usage[REASONING]:
        usage[OUTPUT] += usage[REASONING]
    return usage


def _extract(provider: str, flavor: str, usage: Json) -> Json:
    response = {"usage": usage, "usageMetadata": usage}
    return dict(vars(_provider(provider).extract_usage(response, api_flavor=flavor)[1]))


@cache
def _provider(name: str) -> "Provider":
    from genai_prices.data import providers

    return next(provider for provider in providers if provider.id == name)


def _from_langfuse(details: Json) -> Json:
    """Its usage types do not overlap, unless `input` and `output` alone add up to the total."""
    if str(details.get("unit", "tokens")).lower() != "tokens":
        return {}
    counts = {key: n for key, n in details.items() if isinstance(n, int) and "cost" not in key}
    usage = {INPUT: counts.get("input", 0), OUTPUT: counts.get("output", 0)}
    if counts.get("total") != sum(usage.values()):
        usage[INPUT] = sum(n for key, n in counts.items() if "input" in key)
        usage[OUTPUT] = sum(n for key, n in counts.items() if "output" in key)
    for unit, pattern in _LANGFUSE_DETAILS.items():
        usage[unit] = sum(n for key, n in counts.items() if pattern.search(key))
    # It may give cache writes only by their lifetime.
    short = sum(n for key, n in counts.items() if re.search("cache_(creation|write).*5m", key))
    usage[CACHE_WRITE] = max(usage[CACHE_WRITE], short + usage[HOUR_CACHE_WRITE])
    return usage


def _numbers(value: Any) -> Any:
    """Exports write counts as strings or floats, and pad objects with nulls."""
    if isinstance(value, dict):
        return {key: _numbers(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return list(map(_numbers, value))
    is_count = value.isdecimal() if isinstance(value, str) else isinstance(value, float)
    return int(value) if is_count and value == value else value


def _number_at(holder: Any, path: tuple[str, ...]) -> int:
    for key in path:
        holder = snake_fields(holder).get(key)
    return holder if isinstance(holder, int) else 0


def _camel_case(value: Any) -> Any:
    """Google's Python SDK dumps in snake case what its API sends in camel case."""
    if isinstance(value, dict):
        return {
            re.sub("_([a-z])", lambda match: match[1].upper(), key): _camel_case(item)
            for key, item in value.items()
        }
    return list(map(_camel_case, value)) if isinstance(value, list) else value

"""Finding a model's row in the price list, by the list's own rules for names."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tokcore.catalog.families import FAMILIES, Family, family_of_model
from tokcore.catalog.model_names import MAX_LENGTH, ModelName, parse_model_name
from tokcore.catalog.price_list import Clause, Row, price_list

_NOT_FOR_TEXT = re.compile("audio|realtime|transcribe|tts|image|guard|search|:free|:batch|ft-$")
_COMPACT_DATE = re.compile(r"-(20\d\d)(\d\d)(\d\d)(?=-|:|$)")
_RELEASE = re.compile(r"[-@](20\d\d-?\d\d-?\d\d|latest|default|00\d)(?=:|$)")


def find_row(name: str, url: str | None = None) -> Row | None:
    """The row of the host that the name or URL gives; else the maker's; else any host's."""
    providers, model = price_list()["providers"], parse_model_name(name)
    if url:
        hosts = (host for host in providers if re.match(providers[host]["api_pattern"], url))
        if host := next(hosts, None):
            return _hosted_row(host, model)
    if listed := _row_with_key(name):
        return listed
    if model.host:
        return _hosted_row(model.host, model)
    family = family_of_model(name)
    return _makers_row(model, family) or _row_at_any_host(model, family)


def find_window(name: str) -> int | None:
    """The window that the maker lists for a model, or for the base of a fine-tuned one."""
    model = parse_model_name(name)
    base = parse_model_name(model.id.replace("@", "-"))
    row = _makers_row(base, family_of_model(name)) if model.is_the_makers else None
    return row["window"] if row else None


def rows_for(origin: str | None) -> list[Row]:
    """The priced text models of a family, its default first, or of a Hub id; or all of them."""
    rows = [row for row in _rows() if row["input_rates"] and is_for_text(row)]
    family = FAMILIES.get(origin or "")
    if family:
        rows = [row for row in rows if not row["model"].startswith("ft:")]
        rows = [row for row in rows if family.can_count(family_of_model(key_of(row)))]
    elif origin:
        rows = [row for row in rows if row["model"].lower() == origin.lower()]
    return _preferred_first(rows, family)


def _preferred_first(rows: list[Row], family: Family | None) -> list[Row]:
    default = family.default if family else None
    home = (default or "openai").partition("/")[0]
    return sorted(
        rows, key=lambda row: (key_of(row) != default, row["provider"] != home, not row["current"])
    )


def key_of(row: Row) -> str:
    return f"{row['provider']}/{row['model']}"


def is_for_text(row: Row) -> bool:
    return not _NOT_FOR_TEXT.search(row["model"].lower().replace("deep-research", ""))


def matches(clause: Clause, name: str) -> bool:
    """What `genai-prices` does with its clauses, for a lower-case name."""
    kind, operand = clause
    if kind in ("or_", "and_"):
        return (any if kind == "or_" else all)(matches(each, name) for each in operand)
    if kind == "regex":
        return bool(re.search(operand, name))
    operand = operand.lower()
    if kind == "equals":
        return bool(name == operand)
    if kind == "contains":
        return operand in name
    return name.startswith(operand) if kind == "starts_with" else name.endswith(operand)


def _aliases(clause: Clause) -> list[str]:
    """The whole names that a clause lists, as against those that it matches in part."""
    kind, operand = clause
    if kind == "or_":
        return [name for each in operand for name in _aliases(each)]
    return [operand.lower()] if kind == "equals" else []


def _rows() -> Iterator[Row]:
    return (row for provider in price_list()["providers"].values() for row in provider["rows"])


def _row_with_key(name: str) -> Row | None:
    provider, _, model = name.strip().lower()[:MAX_LENGTH].partition("/")
    listed = price_list()["providers"].get(provider)
    rows = listed["rows"] if listed else ()
    return next((row for row in rows if row["model"].lower() == model), None)


def _hosted_row(host: str, model: ModelName) -> Row | None:
    providers = price_list()["providers"]
    if host not in providers:
        return None
    for spelling in _spellings(host, model):
        for provider in (host, *providers[host]["fallbacks"]):
            for row in providers[provider]["rows"]:
                # A fine-tuned model costs more than its base, whose clause may match it.
                is_comparable = not model.fine_tuned or "ft" in re.split("[:.-]", row["model"])
                if is_comparable and matches(row["match"], spelling):
                    return row | {"provider": host, "provider_name": providers[host]["name"]}
    return None


def _spellings(host: str, model: ModelName) -> list[str]:
    """The name as it was written, then as the price list may write it."""
    names = [model.hosted_as, model.hosted_as.rpartition("/")[2]]
    if host == "fireworks":
        names.append(f"accounts/fireworks/models/{names[-1]}")
    names += [name.replace("@", "-").replace("gpt-35-", "gpt-3.5-") for name in names]
    names += [_COMPACT_DATE.sub(r"-\1-\2-\3", name) for name in names]
    names += [_RELEASE.sub("", name) for name in names]
    return list(dict.fromkeys(names))


def _makers_row(model: ModelName, family: Family | None) -> Row | None:
    providers, name = price_list()["providers"], model.hosted_as.rpartition("/")[2]
    if model.owner:
        makers = [model.makers_api]
    else:
        makers = [
            provider
            for provider, listed in providers.items()
            if listed["model_match"] and matches(listed["model_match"], model.id)
        ]
    for maker in filter(None, makers):
        if not (row := _hosted_row(maker, model)):
            continue
        is_listed = name in (row["model"].lower(), *_aliases(row["match"]))
        # DeepSeek's clause for R1 also matches the distilled models, which it does not serve.
        if is_listed or family_of_model(key_of(row)) is family:
            return row
    return None


def _row_at_any_host(model: ModelName, family: Family | None) -> Row | None:
    by_id, by_key, by_alias = _priced_rows(price_list()["day"])
    found = by_id.get(model.hosted_as, [])
    if not found and model.owner:
        return _hosted_row("openrouter", model)
    if not found and not model.fine_tuned:
        found = by_key.get(model.key) or by_alias.get(model.hosted_as, [])
    return next(iter(_preferred_first(found, family)), None)


@lru_cache(maxsize=1)
def _priced_rows(day: str) -> tuple[dict[str, list[Row]], ...]:
    """By their ids; by their ids without host, maker and separators; and by their other names."""
    by_id: dict[str, list[Row]] = {}
    by_key: dict[str, list[Row]] = {}
    by_alias: dict[str, list[Row]] = {}
    for row in _rows():
        if row["input_rates"]:
            by_id.setdefault(row["model"].lower(), []).append(row)
            if (listed := parse_model_name(key_of(row))).is_the_makers and not listed.fine_tuned:
                by_key.setdefault(listed.key, []).append(row)
            for alias in _aliases(row["match"]):
                by_alias.setdefault(alias, []).append(row)
    return by_id, by_key, by_alias

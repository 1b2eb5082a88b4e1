"""A pydantic validation error as a message for the user."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from tokcore.errors import TokcoreError

Location = tuple[int | str, ...]

_PROBLEMS = {
    "missing": "a value is required",
    "extra_forbidden": "there is no such field",
    "too_long": "the limit is {max_length:,} items",
    "too_short": "at least {min_length:,} must be given",
    "string_too_long": "the limit is {max_length:,} characters",
    "string_too_short": "the value must not be empty",
    **dict.fromkeys(("tuple_type", "list_type"), "the value must be a list"),
    **dict.fromkeys(
        ("model_type", "model_attributes_type", "dict_type"), "the value must be an object"
    ),
}
_SUBJECT = re.compile(r"^input should")


def dotted(location: Location) -> str:
    return ".".join(map(str, location))[:80]


@contextmanager
def validating(opening: str, name: Callable[[Location], str] = dotted) -> Iterator[None]:
    """Raise the first problem as a `TokcoreError`. `name` describes the field's location."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        context = first.get("ctx", {})
        key = context.get("discriminator", "").strip("'")
        if first["type"] == "union_tag_invalid":
            problem = f"the {key} {context['tag']!r} is not one of {context['expected_tags']}"
        elif first["type"] == "union_tag_not_found":
            problem = f"the {key} is missing"
        elif first["type"] == "json_invalid":
            _, at, position = first["msg"].partition(" at line")
            problem = f"it is not valid JSON{at}{position}"
        elif first["type"] in _PROBLEMS:
            problem = _PROBLEMS[first["type"]].format_map(context)
        else:
            problem = first["msg"][0].lower() + first["msg"][1:]
            problem = _SUBJECT.sub("the value must", problem.removeprefix("value error, "))
            problem = problem.partition(", unable to")[0]
            if problem.startswith("the value must") and isinstance(
                first["input"], str | int | float
            ):
                problem += f", not {first['input']!r:.40}"
        field = name(first["loc"])
        raise TokcoreError(f"{opening}: {f'for {field}, ' if field else ''}{problem}.") from None

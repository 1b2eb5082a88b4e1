"""A pydantic validation error as a message for the user."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from tokcore.errors import TokcoreError

Location = tuple[int | str, ...]


def dotted(location: Location) -> str:
    return ".".join(map(str, location))[:80]


@contextmanager
def validating(opening: str, name: Callable[[Location], str] = dotted) -> Iterator[None]:
    """Raise the first problem as a `TokcoreError`. `name` words the location of its field."""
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
        else:
            problem = first["msg"][0].lower() + first["msg"][1:]
            if problem.startswith("input should") and isinstance(first["input"], str | int | float):
                problem += f", not {first['input']!r:.40}"
        field = name(first["loc"])
        raise TokcoreError(f"{opening}: {f'for {field}, ' if field else ''}{problem}.") from None

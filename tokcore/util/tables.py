"""The tables in a pydantic model, found from its types so that an empty one keeps its columns."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache, partial
from itertools import takewhile
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from tokcore.util.text import well_formed

if TYPE_CHECKING:
    from pandas import DataFrame

SUMMARY = "summary"
"""The table of one row that holds a model's own values."""

_KEYS = ("group", "tokenizer")
_DTYPES = {int: ("int64", "Int64"), float: ("float64", "float64"), bool: ("bool", "boolean")}
"""For a column without unknown values, and for one with them."""


class Column(NamedTuple):
    kind: type
    """int, float, bool or str. Any value may also be None."""
    values: Sequence[Any]


Columns = dict[str, Column]
Tables = dict[str, Callable[[], Columns]]
Path = tuple[str, ...]


def tables_of(model: BaseModel) -> Tables:
    """Each part, list and dict by its dotted path. A part's `rows` take the part's name."""
    paths = {".".join(path).removesuffix(".rows"): path for path in table_paths(type(model))}
    return {SUMMARY: partial(columns_of, type(model), [model])} | {
        name: partial(_table_at, model, path) for name, path in paths.items()
    }


def table_paths(kind: type, above: Path = (), in_row: bool = False) -> Iterator[Path]:
    for name, field in _fields(kind).items():
        item = _item_type(field)
        # Within a row, a part or a list of plain values is already in the row's own columns.
        if (
            _is_mapping(field)
            or (item and _fields(item))
            or (not in_row and (item or _fields(field)))
        ):
            yield (*above, name)
        yield from table_paths(item or field, (*above, name), in_row or bool(item))


def columns_of(kind: type, rows: Sequence[Any]) -> Columns:
    """A part's values become `part.value` columns, and a list of plain values becomes JSON."""
    columns: Columns = {}
    for name, field in _fields(kind).items():
        values = [None if row is None else getattr(row, name) for row in rows]
        if _fields(field):
            columns |= {f"{name}.{key}": each for key, each in columns_of(field, values).items()}
        elif not _is_mapping(field) and not _fields(_item_type(field)):
            columns[name] = _column(field, values)
    return columns


def to_frame(columns: Columns) -> DataFrame:
    import pandas as pd

    def series(kind: type, values: Sequence[Any]) -> Any:
        if kind is str:
            return pd.Series([value and well_formed(value) for value in values], dtype="str")
        return pd.Series(values, dtype=_DTYPES[kind][None in values])

    return pd.DataFrame({name: series(*column) for name, column in columns.items()})


def _table_at(model: BaseModel, path: Path) -> Columns:
    """The rows at `path`, each led by the keys of the rows that hold it."""
    kind: Any = type(model)
    rows: list[Any] = [model]
    keys: Columns = {}
    for depth, name in enumerate(path, 1):
        field = _fields(kind)[name]
        found = [_items(getattr(row, name), field) for row in rows]
        owners = [owner for owner, items in enumerate(found) for _ in items]
        keys = {key: Column(k, [values[i] for i in owners]) for key, (k, values) in keys.items()}
        rows = [item for items in found for item in items]
        if _is_mapping(field):
            keys["name"] = Column(str, [str(key) for key, _ in rows])
            rows = [value for _, value in rows]
        kind = _item_type(field) or field
        if _item_type(field) and depth < len(path):
            named = {key: _column(str, [getattr(row, key) for row in rows]) for key in _keys(kind)}
            keys |= named or {name: Column(int, [i for each in found for i in range(len(each))])}
    own = columns_of(kind, rows) if _fields(kind) else {"value": _column(kind, rows)}
    return {f"parent.{key}" if key in own else key: each for key, each in keys.items()} | own


def _items(value: Any, field: Any) -> Sequence[Any]:
    if value is None:
        return []
    if _is_mapping(field):
        return list(value.items())
    return list(value) if _item_type(field) else [value]


def _column(kind: Any, values: Sequence[Any]) -> Column:
    if kind in (*_DTYPES, str):
        return Column(kind, values)
    return Column(str, [_as_text(to_jsonable_python(value)) for value in values])


def _as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)


def _keys(kind: type) -> list[str]:
    """What identifies a row: its leading text fields."""
    types = _fields(kind)
    return list(takewhile(lambda name: types[name] is str, types))


@cache
def _fields(kind: Any) -> dict[str, Any]:
    """A record's field types, with its tokenizer and group first. Any other type has none."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        kind.model_rebuild()
        types = {name: f.annotation for name, f in kind.model_fields.items() if not f.exclude}
        for name, computed in kind.model_computed_fields.items():
            types[name] = get_type_hints(computed.wrapped_property.fget)["return"]
    elif is_dataclass(kind):
        types = {field.name: get_type_hints(kind)[field.name] for field in fields(kind)}
    else:
        return {}
    if next(iter(types), None) == "tokenizer":
        types = {key: types[key] for key in _KEYS if key in types} | types
    return {name: _bare(annotation) for name, annotation in types.items()}


def _bare(annotation: Any) -> Any:
    """The type without None, constraints or a choice of literals."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _bare(arguments[0])
    if origin is Literal:
        return type(arguments[0])
    if origin in (Union, UnionType):
        kinds = {_bare(each) for each in arguments if each is not NoneType}
        return float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else object
    return annotation


def _is_mapping(field: Any) -> bool:
    return get_origin(field) in (dict, Mapping)


def _item_type(field: Any) -> Any:
    """The type of a list's items or a dict's values; None for anything else."""
    if _is_mapping(field):
        return _bare(get_args(field)[1])
    return _bare(get_args(field)[0]) if get_origin(field) in (list, tuple, Sequence) else None

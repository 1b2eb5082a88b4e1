"""A tool's JSON schema as the TypeScript that OpenAI's models read."""

import json
from functools import lru_cache
from typing import Any

from tokcore.chat.readers.values import as_json, holds_text, strings
from tokcore.chat.request import Tool
from tokcore.tokenizer.pipeline import Json

OPENING = "# Tools\n\n## functions\n\nnamespace functions {\n\n"
CLOSING = "} // namespace functions"

_SIMPLE = {"integer": "number", "number": "number", "boolean": "boolean"}


def declaration(tool: Tool, harmony: bool) -> tuple[str, tuple[str, ...]]:
    """The tool's declaration, and the texts of its schema that this has no place for.

    With `harmony` it is exactly the harmony library's, which writes `$ref` and `anyOf` as `any`.
    Without, it is the estimate for OpenAI's API: those are expanded, and titles are left out.
    """
    return _declaration(as_json(tool.function), harmony)


@lru_cache(maxsize=512)
def _declaration(source: str, harmony: bool) -> tuple[str, tuple[str, ...]]:
    function = json.loads(source)
    schema = function.get("parameters")
    text = "".join(f"// {line}\n" for line in str(function.get("description") or "").splitlines())
    takes_input = schema is not None if harmony else _has_fields(schema)
    taken = f"_: {_Types(schema, harmony).of(schema, '')}" if takes_input else ""
    text += f"type {function.get('name', '')} = ({taken}) => any;\n\n"
    lines = (line for said in strings(function) if holds_text(said) for line in said.splitlines())
    return text, tuple(line for line in lines if line not in text)


def _has_fields(schema: Any) -> bool:
    kinds = ("properties", "$ref", "anyOf", "oneOf", "allOf", "items")
    return isinstance(schema, dict) and any(map(schema.get, kinds))


class _Types:
    def __init__(self, root: Any, harmony: bool) -> None:
        self._root, self._harmony = root, harmony
        self._expanded: set[str] = set()

    def of(self, schema: Any, indent: str) -> str:
        if not isinstance(schema, dict):
            return "any"
        if not self._harmony and (expanded := self._beyond_harmony(schema, indent)):
            return expanded
        if isinstance(variants := schema.get("oneOf"), list):
            return "".join(f"\n{indent} | {self._variant(each, indent)}" for each in variants)
        kind = schema.get("type")
        if isinstance(kind, list):
            return " | ".join(_SIMPLE.get(each, str(each)) for each in kind) or "any"
        if kind == "object":
            return self._object(schema, indent)
        if kind == "array":
            return f"{self.of(schema['items'], indent)}[]" if "items" in schema else "Array<any>"
        if kind == "string":
            names = (each for each in schema.get("enum") or () if isinstance(each, str))
            return " | ".join(f'"{name}"' for name in names) or "string"
        return _SIMPLE.get(str(kind), "any")

    def _beyond_harmony(self, schema: Json, indent: str) -> str | None:
        if isinstance(reference := schema.get("$ref"), str):
            # Once only: references may be circular, or multiply at each level.
            if reference in self._expanded:
                return reference.rpartition("/")[2]
            self._expanded.add(reference)
            target = self._root
            for key in reference.split("/")[1:]:
                target = target.get(key) if isinstance(target, dict) else None
            return self.of(target, indent)
        if variants := schema.get("anyOf") or schema.get("allOf"):
            return " | ".join(self.of(each, indent) for each in variants)
        if values := [schema["const"]] if "const" in schema else schema.get("enum"):
            return " | ".join(map(as_json, values))
        kind = schema.get("type")
        if "properties" in schema:
            return self._object(schema, indent)
        if "items" in schema:
            return f"{self.of(schema['items'], indent)}[]"
        if isinstance(values := schema.get("additionalProperties"), dict):
            return f"Record<string, {self.of(values, indent)}>"
        return kind.lower() if isinstance(kind, str) and kind not in _SIMPLE else None

    def _object(self, schema: Json, indent: str) -> str:
        required = schema.get("required") or ()
        lines = [*_comment(schema.get("description"), indent), "{"]
        for name, given in (schema.get("properties") or {}).items():
            field = given if isinstance(given, dict) else {}
            lines += self._field(f"{name}{'' if name in required else '?'}", field, indent)
        return "\n".join([*lines, f"{indent}}}"])

    def _field(self, name: str, field: Json, indent: str) -> list[str]:
        lines = []
        if self._harmony and isinstance(field.get("title"), str):
            lines += [f"{indent}// {field['title']}", f"{indent}//"]
        variants, described = field.get("oneOf"), _comment(field.get("description"), indent)
        if not isinstance(variants, list):
            lines += described
        if isinstance(examples := field.get("examples"), list) and examples:
            lines.append(f"{indent}// Examples:")
            lines += [f'{indent}// - "{each}"' for each in examples if isinstance(each, str)]
        if isinstance(variants, list):
            lines += described + _comment(_default(field), indent)
            return [*lines, f"{indent}{name}:{self.of({'oneOf': variants}, indent)}", f"{indent},"]
        kind = self._nullable(field, indent + "    " * self._harmony)
        default = _default(field)
        typed = f"{name}: {kind}" if self._harmony else f"{name}:{kind}"
        return [*lines, f"{indent}{typed},{f' // {default}' if default else ''}"]

    def _variant(self, schema: Any, indent: str) -> str:
        schema = schema if isinstance(schema, dict) else {}
        said = " ".join(filter(None, (schema.get("description"), _default(schema))))
        return self._nullable(schema, f"{indent}   ") + (f" // {said}" if said else "")

    def _nullable(self, schema: Json, indent: str) -> str:
        kind = self.of(schema, indent)
        return f"{kind} | null" if schema.get("nullable") is True and "null" not in kind else kind


def _comment(text: Any, indent: str) -> list[str]:
    return [f"{indent}// {text}"] if isinstance(text, str) else []


def _default(schema: Json) -> str | None:
    if "default" not in schema:
        return None
    if not isinstance(value := schema["default"], str):
        return f"default: {as_json(value, compact=True)}"
    return f"default: {value}" if schema.get("enum") else f'default: "{value}"'


def format_text(response_format: Json) -> str:
    """A response format as harmony's guide lays it out."""
    name, said = response_format.get("name", "response"), response_format.get("description")
    schema = as_json(response_format.get("schema"), compact=True)
    return "\n".join([f"## {name}\n", *_comment(said, ""), schema])

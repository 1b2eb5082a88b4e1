"""What the pages' states accept, as flat facts that two releases can be compared by."""

import json

from tokcore.ui.shell.navigation import PAGES, state_class

LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def accepted_now():
    facts = {}
    for page in PAGES:
        facts |= accepted(page, state_class(page))
    return facts


def accepted(name, model):
    """`path: type` or `path = choice`, each with its constraints."""
    schema = model.model_json_schema(mode="validation")
    return dict(_facts(name, schema, schema.get("$defs", {}), (), required=False))


def _facts(path, schema, definitions, inside, required):
    def below(suffix, part, required=False, inside=inside):
        return _facts(path + suffix, part, definitions, inside, required)

    constraints = {name: schema[name] for name in (*LOWER, *UPPER, "pattern") if name in schema}
    constraints |= {"required": True} if required else {}
    if reference := schema.get("$ref"):
        if reference not in inside:
            target = definitions[reference.rpartition("/")[2]]
            yield from below("", target, required, (*inside, reference))
    elif alternatives := schema.get("anyOf") or schema.get("oneOf"):
        for alternative in alternatives:
            yield from below("", alternative, required)
    elif "enum" in schema or "const" in schema:
        for choice in schema.get("enum", [schema.get("const")]):
            yield f"{path} = {json.dumps(choice)}", constraints
    else:
        yield f"{path}: {schema.get('type', 'any')}", constraints
        fields = schema.get("properties", {})
        kind = "".join(f"({field['const']})" for field in fields.values() if "const" in field)
        for name, field in fields.items():
            yield from below(f"{kind}.{name}", field, name in schema.get("required", ()))
        for place, item in enumerate(schema.get("prefixItems", ())):
            yield from below(f"[{place}]", item)
        for name in ("items", "additionalProperties"):
            if isinstance(schema.get(name), dict):
                yield from below("[]", schema[name])


def breaks(before, now):
    """Why a state that was accepted `before` might be refused `now`."""
    known = {_path(fact) for fact in before}
    problems = []
    for fact, constraints in before.items():
        widened = [f"{_path(fact)}: string"] if ' = "' in fact else []
        present = next((name for name in [fact, *widened] if name in now), None)
        if present is None:
            problems.append(f"{fact} is gone")
        elif _narrower(now[present], constraints):
            problems.append(f"{fact} went from {constraints} to {now[present]}")
    for fact, constraints in now.items():
        path = _path(fact)
        owner = path.rpartition(".")[0]
        had_owner = any(other.rpartition(".")[0] == owner for other in known)
        if constraints.get("required") and path not in known and had_owner:
            problems.append(f"{fact} is new and has no default")
    return problems


def _path(fact):
    return fact.partition(" ")[0].removesuffix(":")


def _narrower(now, before):
    for name, value in now.items():
        if name not in before:
            return True
        wider = value < before[name] if name in LOWER else name in UPPER and value > before[name]
        if value != before[name] and not wider:
            return True
    return False

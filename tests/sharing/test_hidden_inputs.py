"""A marker goes into every field of every page; a link holds only those that the page shows.

Fields and views are found from the states' schemas, so new ones are covered as they are added.
"""

import re
from functools import reduce

import pytest
from pydantic import TypeAdapter

from tests.sharing.pages import Tab, tiny
from tokcore import TokcoreError
from tokcore.ui.shell.navigation import PAGES, state_class
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import Attachments, PageState, bind, page_state, visit

MARKER = re.compile(r"zq[a-z]+qz")


def marker(path):
    return f"zq{re.sub('[^a-z]', '', ''.join(path))}qz"


def leaves(kind, path=()):
    """Each field's path and JSON schema. A nested state is walked; a report is one field."""
    for name, field in kind.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, PageState):
            yield from leaves(field.annotation, (*path, name))
        else:
            yield (*path, name), TypeAdapter(field.annotation).json_schema()


def alternatives(schema):
    return schema.get("anyOf") or schema.get("oneOf") or [schema]


def filled(schema, text, definitions):
    """A value of this schema with `text` in each of its strings."""

    def inner(part):
        return filled(part, text, definitions)

    if (first := alternatives(schema)[0]) is not schema:
        return inner(first)
    if reference := schema.get("$ref"):
        return inner(definitions[reference.rpartition("/")[2]])
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if "properties" in schema:
        return {name: inner(part) for name, part in schema["properties"].items()}
    if schema["type"] == "object":
        return {text: inner(schema["additionalProperties"])}
    if schema["type"] == "array":
        return [inner(part) for part in schema.get("prefixItems") or [schema["items"]]]
    if schema.get("format") == "date":
        return "2026-03-01"
    return {"string": text, "boolean": False}.get(schema["type"], 1)


def marked_fields(page):
    fields = {}
    for path, schema in leaves(state_class(page)):
        value = filled(schema, marker(path), schema.get("$defs", {}))
        if marker(path) in str(value):
            fields[path] = value
    return fields


def changed_numbers(page):
    """Every number is off its default, so that a link which loses one shows other figures."""
    fields = {}
    for path, schema in leaves(state_class(page)):
        default = reduce(getattr, path, state_class(page)())
        if type(default) is int and "enum" not in alternatives(schema)[0]:
            fields[path] = default + 1
    return fields


def switches(page):
    """The values of each field that can switch a part of the page on or off."""
    for path, schema in leaves(state_class(page)):
        for each in alternatives(schema):
            values = {"null": [None], "boolean": [True, False]}.get(each.get("type"), [])
            yield from ((path, value) for value in each.get("enum", values))


def enter(page, fields):
    state = state_class(page)()
    for (*parents, name), value in fields.items():
        setattr(reduce(getattr, parents, state), name, value)
    referred = Attachments()
    state.model_dump(context=referred)
    for ref in filter(MARKER.fullmatch, referred.refs):
        registry().add(tiny(ref))
    visit().adopt(page, state)


def holds(state, path):
    return not path or (path[0] in state and holds(state[path[0]], path[1:]))


def views(page):
    """The page with each setting of each switch that can be reached, and its link."""
    tab, untried = Tab(page), list(switches(page))
    queue = [({}, marked_fields(page) | changed_numbers(page))]
    while queue:
        view, fields = queue.pop()
        tab.do(lambda fields=fields | view: enter(page, fields))
        # Twice, since a message about a repaired input is shown once.
        tab.run().run()
        if page == "languages" and view.get(("source",)) == "files":
            # The marked file is no table. test_page_results.py shares one that is.
            with pytest.raises(TokcoreError, match="could not be read"):
                tab.share()
            continue
        shared = tab.share()
        yield view, tab, shared
        reached = [each for each in untried if holds(shared.snapshot.state, each[0])]
        untried = [each for each in untried if each not in reached]
        queue += [(view | {path: value}, fields) for path, value in reached]


@pytest.mark.parametrize("page", PAGES)
def test_a_link_holds_no_hidden_input_and_gives_the_same_answers(page, store):
    ever_shared, ever_hidden = set(), set()
    for view, tab, shared in views(page):
        seen, held = (set(MARKER.findall(text)) for text in (tab.visible(), shared.content))
        assert not held - seen, f"Hidden inputs are in the link, with {view}"
        assert tab.receiver().answers() == tab.answers(), view
        ever_shared |= held
        ever_hidden |= set(map(marker, marked_fields(page))) - seen
    assert ever_shared
    assert ever_hidden


def test_a_new_field_is_private_until_the_page_shows_it(store, monkeypatch):
    class LaterState(state_class("learn")):
        note: str = "zqnoteqz"

    monkeypatch.setattr("tokcore.ui.learn.state.LearnState", LaterState)
    tab = Tab("learn").run()
    assert "zqnoteqz" not in tab.share().content
    tab.do(lambda: bind(page_state(LaterState), "note"))
    assert "zqnoteqz" in tab.share().content

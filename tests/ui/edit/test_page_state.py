import pytest

from tokcore.documents.files import Upload
from tokcore.edit.steps import Trim
from tokcore.ui.edit.state import EditState
from tokcore.ui.shell.state import Attachments


@pytest.mark.parametrize("action", [None, "add", "extend", "delete", "trim", "recipe"])
def test_a_link_holds_the_uploads_of_the_open_form_only(action):
    state = EditState(
        action=action,
        deletion="overlap",
        other="mine",
        recipe=[Upload(name="recipe.json", data=b"{}")],
        from_corpus=Trim(counts={"private": 1}),
    )
    attached = Attachments()
    dumped = state.model_dump_json(context=attached)
    assert ("mine" in attached.refs) == (action == "delete")
    assert bool(attached.files) == (action == "recipe")
    assert ("private" in dumped) == (action == "trim")
    assert state.other == "mine"

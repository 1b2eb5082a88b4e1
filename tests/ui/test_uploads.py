import pytest

from tests.sharing.pages import Tab, tiny
from tokcore import TokcoreError
from tokcore.documents.files import Upload
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import visit
from tokcore.ui.widgets.own_tokenizers import rename
from tokcore.ui.widgets.uploads import with_files


def vocabulary(*words):
    text = "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    return "vocab.txt", text.encode(), "text/plain"


def drop(tab, side, *files):
    uploaders = {each.label: each for each in tab.app.file_uploader}
    uploaders[f"{side}: files"].set_value(list(files))
    return tab.run()


@pytest.fixture
def tab():
    tab = Tab("compare")
    base, other = (tab.do(lambda n=name: registry().add(tiny(n))) for name in ("one", "two"))
    return tab.set(base=base, other=other).run()


def test_two_uploads_of_one_name_stay_two(tab):
    drop(drop(tab, "Base", vocabulary("a", "b")), "Other", vocabulary("a", "b", "c"))
    assert "vocab.txt (8 tokens) keeps every id of vocab.txt" in tab.visible()


def test_an_error_lasts_until_another_tokenizer_is_chosen(tab):
    error = "2 different files are named vocab.txt"
    assert error in drop(tab, "Other", vocabulary("a"), vocabulary("b")).visible()
    assert error in tab.run().visible()
    assert error not in tab.set(other="one").run().visible()


def test_a_renamed_tokenizer_stays_chosen_on_every_page(tab):
    other_page = Tab("inspect").run().do(lambda: visit().states["inspect"])
    other_page.tokenizer, other_page.query = "two", "two"
    tab.do(lambda: visit().states.update(inspect=other_page))
    tab.do(lambda: rename("two", " my/trim "))
    assert "my trim cannot replace one" in tab.run().visible()
    assert (other_page.tokenizer, other_page.query) == ("my trim", "two")
    assert tab.do(lambda: registry().add(tiny("next"), replace="two")) == "my trim"


@pytest.mark.parametrize("name", ["one", "llama3", "Llama 3", " ", "x" * 61])
def test_a_name_that_is_taken_or_empty_is_refused(tab, name):
    with pytest.raises(TokcoreError, match="name"):
        tab.do(lambda: rename("two", name))
    assert tab.do(lambda: registry().refs()) == ["one", "two"]


def test_the_token_table_opens_on_a_list_with_rows(tab):
    assert "1 token (CSV)" in tab.app.get("download_button")[0].proto.label.replace("\\", "")
    tab.set(other="one").run()
    assert "No token matches" not in tab.visible()
    assert tab.do(lambda: visit().states["compare"].listing.fate) == "kept"
    tab.set(other="two").run()
    assert tab.do(lambda: visit().states["compare"].listing.fate) == "removed"


def test_claude_is_refused_with_the_reason(tab):
    shown = tab.set(other="claude-sonnet-4-5").run().visible()
    assert "does not publish its vocabulary" in shown
    assert "Python" not in shown


def test_a_second_file_of_one_name_is_numbered():
    first, second = Upload("data.jsonl.gz", b"1"), Upload("data.jsonl.gz", b"2")
    files = with_files([first], [second, first, second])
    assert files == [first, Upload("data (2).jsonl.gz", b"2")]

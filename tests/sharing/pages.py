"""Running a page with AppTest, and reading what it shows and what its link holds."""

from dataclasses import dataclass
from html import unescape

from streamlit.testing.v1 import AppTest

from tokcore import load
from tokcore.documents.files import Upload
from tokcore.render.document import Facts, Paragraph, Table
from tokcore.sharing import inline
from tokcore.sharing.links import make_link, read_link, stored_id
from tokcore.sharing.store import Store
from tokcore.tokenizer import SourceFiles
from tokcore.ui.shell.html_download import page_document
from tokcore.ui.shell.navigation import state_class
from tokcore.ui.shell.snapshot import restore, take_snapshot
from tokcore.ui.shell.state import shown, visit
from tokcore.ui.widgets.corpus_upload import files_of

WIDGETS = ("text_area", "text_input", "selectbox", "multiselect")


def tiny(name):
    words = f"[PAD] [UNK] [CLS] [SEP] [MASK] the cat ##s {name}".replace(" ", "\n")
    return load(SourceFiles(name, {"vocab.txt": words.encode()}))


def _script(page):
    import runpy

    import streamlit as st

    from tokcore.ui.shell.navigation import PAGES
    from tokcore.ui.shell.state import start_run, visit
    from tokcore.ui.widgets.messages import guard

    visit().page, visit().seconds_to_paint = page, 0
    if step := st.session_state.pop("step", None):
        step()
    else:
        start_run()
        with guard():
            runpy.run_path(str(PAGES[page].file))


@dataclass
class Shared:
    url: str
    snapshot: object
    content: str
    """All bytes of the link, or of its share in the store."""


class Tab:
    """One visitor on one page."""

    def __init__(self, page):
        self.page = page
        self.app = AppTest.from_function(_script, args=(page,), default_timeout=120)

    def do(self, step):
        """Call `step` in the visitor's session without running the page, as the dialog does."""
        outcome = []

        def call():
            try:
                outcome.append(step())
            except Exception as error:
                outcome.append(error)

        self.app.session_state["step"] = call
        self._run()
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    def run(self):
        self._run()
        assert not self.app.exception, self.app.exception[0].message
        self.main, self._visible = self.app.main, "\n".join(_texts(self.app.main))
        return self

    def _run(self):
        # AppTest cannot send the empty ref of a picker with no choice.
        for box in self.app.selectbox:
            if box.value == "":
                box.set_value(None)
        self.app.run()

    def set(self, **fields):
        def step():
            for name, value in fields.items():
                setattr(visit().state_of(self.page, state_class(self.page)), name, value)

        self.do(step)
        return self

    def upload_corpus(self, name, text):
        files = [Upload(name=name, data=text.encode())]
        self.do(lambda: setattr(files_of(self.page), "files", files))
        return self

    def visible(self):
        """The last run's text, apart from the options of lists and what is folded away."""
        return self._visible

    def share(self):
        snapshot = self.do(take_snapshot)
        link = make_link(snapshot, "")
        if link.delete_url:
            bundle = Store().get(stored_id(link.url))
        else:
            bundle = inline.decode(link.url.partition("z1.")[2])
        content = b"\n".join([bundle.manifest, *bundle.files.values()])
        return Shared(link.url, snapshot, content.decode(errors="replace"))

    def document(self):
        return page_document(self.do(shown), self.page)

    def answers(self):
        """The page's lead sentences, errors, tables and figures."""
        return [
            block
            for block in self.do(shown).blocks()
            if isinstance(block, Table | Facts)
            or (isinstance(block, Paragraph) and block.tone in ("lead", "bad"))
        ]

    def receiver(self):
        other, url = Tab(self.page), self.share().url
        other.do(lambda: restore(read_link(url)))
        return other.run()


def _texts(node):
    if node.type in ("expander", "expandable", "popover"):
        return
    if node.type in WIDGETS:
        yield str(node.value)
    elif node.type == "dataframe":
        yield node.value.to_csv()
    elif node.type == "html":
        yield unescape(node.proto.body)
    elif hasattr(node, "children"):
        for child in node.children.values():
            yield from _texts(child)
    elif node.type in ("button", "markdown", "subheader", "code"):
        yield str(node.proto)

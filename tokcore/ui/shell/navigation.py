"""The pages, and moving between them."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import streamlit as st

from tokcore.ui.shell.folders import APP_FOLDER
from tokcore.ui.shell.state import PageState, visit


@dataclass(frozen=True)
class Page:
    name: str
    icon: str
    question: str

    @property
    def file(self) -> Path:
        return APP_FOLDER / "pages" / f"{self.name}.py"

    def for_streamlit(self) -> st.Page:
        return st.Page(
            self.file,
            title=self.name.title(),
            icon=f":material/{self.icon}:",
            default=self.name == "analyze",
        )


PAGES = {
    page.name: page
    for page in (
        Page("analyze", "text_fields", "How is my text split, and what does it cost?"),
        Page("corpus", "database", "What will this data set cost, and what overflows?"),
        Page("languages", "translate", "Which languages pay more, and how much?"),
        Page("compare", "difference", "What differs, and can one replace the other?"),
        Page("inspect", "search", "What is in this tokenizer, and is it sound?"),
        Page("edit", "edit", "What happens if I delete, add or trim?"),
        Page("build", "construction", "How do I make a tokenizer for my corpus and model?"),
        Page("learn", "school", "What do these words mean?"),
    )
}


def navigate() -> st.Page:
    """Draw the menu, and give the page that the visitor is on."""
    pages = [page.for_streamlit() for page in PAGES.values()]
    current = st.navigation(pages, position="top")
    visit().page = current.title.lower()
    return current


def state_class(page: str) -> type[PageState]:
    package = "inspection" if page == "inspect" else page
    module = import_module(f"tokcore.ui.{package}.state")
    kind: type[PageState] = getattr(module, f"{page.title()}State")
    return kind


def go_to(page: str, **fields: object) -> NoReturn:
    """Switch page, and set fields of its state."""
    for name, value in fields.items():
        setattr(visit().state_of(page, state_class(page)), name, value)
    st.switch_page(PAGES[page].for_streamlit())

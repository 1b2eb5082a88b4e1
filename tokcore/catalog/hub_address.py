"""Hub ids and URLs as people write them."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

# The Hub's first models had no owner. It still redirects their ids, and allows no new ones.
_OWNERLESS = (
    r"(albert|bert|camembert|distilbert|distilroberta|gpt2|roberta|t5|transfo-xl|xlm|xlnet)"
    r"-[\w.-]{1,80}|ctrl|distilgpt2|openai-gpt"
)
_REPOSITORY = rf"(?P<repository>\w[\w.-]{{0,95}}/\w[\w.-]{{0,95}}|{_OWNERLESS})"
_ID = re.compile(rf"{_REPOSITORY}(:(?P<path>[^@]+))?(@(?P<revision>[\w./-]+))?", re.ASCII)
_URL = re.compile(
    rf"(https?://)?(www\.)?(huggingface\.co|hf\.co)/{_REPOSITORY}"
    r"(/(tree|blob|resolve|raw|commit)/(?P<revision>[\w.%-]+)(/(?P<path>[^?#]*))?)?/?([?#].*)?",
    re.ASCII,
)


@dataclass(frozen=True)
class HubAddress:
    repository: str
    revision: str | None = None
    path: str = ""
    """A folder or a file in the repository."""

    @property
    def name(self) -> str:
        return f"{self.repository}:{self.path}" if self.path else self.repository


def parse_address(text: str) -> HubAddress | None:
    """From `owner/name`, `owner/name:path@revision` or an address copied from the browser."""
    found = _URL.fullmatch(text) or _ID.fullmatch(text)
    if not found:
        return None
    revision, path = (unquote(found[part] or "").strip("/") for part in ("revision", "path"))
    if ".." in f"{found['repository']}/{revision}/{path}":
        return None
    return HubAddress(found["repository"], revision or None, path)

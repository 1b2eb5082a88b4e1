"""The model that a record names: its provider, and a tokenizer for it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tokcore.catalog.families import Family, family_of
from tokcore.catalog.loading import load_public
from tokcore.catalog.model_names import parse_model_name
from tokcore.catalog.models import Model, resolve_model
from tokcore.catalog.prices import Price, price_with
from tokcore.chat.request import Request
from tokcore.documents.shard import NO_LABEL
from tokcore.errors import TokcoreError
from tokcore.tokenizer import TokenCounter

_UNNAMED = Model(NO_LABEL, None, Price())
_REASONS = re.compile(
    r"(o\d|gpt-[5-9](?!.*-chat)|gpt-oss|codex|gemini-(2-5(?!-flash-lite)|[3-9])|grok-[4-9]|qwq"
    r"|magistral|deepseek-(r1|reasoner)|claude-(fable|mythos))\b|.*(?<!non)-(thinking|reasoning)"
)


def model_of(name: str, request: Request | None) -> Model:
    if name == NO_LABEL:
        return _UNNAMED
    if not request:
        return _resolved(name, None, None)
    url = request.url and request.url.partition("?")[0]
    asked = _resolved(name, url, request.provider)
    # An alias or a deployment is billed as the model that answered. `host/model` names its price.
    if request.model in (None, name) or ("/" in name and asked.price.model):
        return asked
    answered = _resolved(str(request.model)[:200], url, request.provider)
    return answered if answered.price.model else asked


@lru_cache(maxsize=1024)
def _resolved(name: str, url: str | None, provider: str | None) -> Model:
    """A gateway's log names the provider apart from the model."""
    model = resolve_model(name, url)
    if provider and not name.startswith(f"{provider}/"):
        hosted = resolve_model(f"{provider}/{name}", url)
        if hosted.price.model:
            return Model(name, model.family or hosted.family, hosted.price)
    return model


def hides_reasoning(model: str, request: Request | None) -> bool:
    """Whether the bill may hold reasoning that the reply does not show."""
    if request and request.thinking:
        return request.thinking != "none"
    return _reasons_by_default(model)


@lru_cache(maxsize=256)
def _reasons_by_default(model: str) -> bool:
    return bool(_REASONS.match(parse_model_name(model).key))


class OwnTokenizers:
    """Each model's tokenizer: one of those chosen, or else its family's, loaded at first need."""

    def __init__(self, chosen: Sequence[TokenCounter]) -> None:
        self._chosen = chosen
        self._positions: dict[str, int | None] = {}
        self._loaded: dict[Family, TokenCounter | str] = {}

    def position(self, model: Model) -> int | None:
        """Which of the chosen tokenizers is the model's."""
        if model.name not in self._positions:
            own = [n for n, each in enumerate(self._chosen) if price_with(each, model.name)]
            own.sort(key=lambda n: family_of(self._chosen[n]) is not model.family)
            self._positions[model.name] = own[0] if own else None
        return self._positions[model.name]

    def load(self, model: Model) -> TokenCounter | str:
        """The tokenizer, or why there is none."""
        if (position := self.position(model)) is not None:
            return self._chosen[position]
        if not (family := model.family):
            return "the log has no usage for it, and its tokenizer is not known"
        if family not in self._loaded:
            try:
                # By the family's name: a log must not make us read a path or a private repository.
                self._loaded[family] = load_public(family.name)
            except TokcoreError as error:
                reason = str(error).rstrip(".")
                self._loaded[family] = f"the log has no usage for it. {reason}"
        if not isinstance(loaded := self._loaded[family], str):
            digests = [each.digest for each in self._chosen]
            if loaded.digest in digests:
                self._positions[model.name] = digests.index(loaded.digest)
        return loaded

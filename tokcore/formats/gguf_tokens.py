"""A GGUF file's tokens, with the corrections that llama.cpp makes to their types on loading."""

from collections.abc import Mapping
from typing import Any

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import added_token
from tokcore.formats.tokenizer_json import framing
from tokcore.tokenizer.pipeline import Json
from tokcore.util.lazy import lazy

# Token types have SentencePiece's numbers.
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)

_DEFAULT_IDS = {
    "llama": {"unknown": 0, "bos": 1, "eos": 2},
    "bert": {"padding": 0, "unknown": 100, "bos": 101, "seperator": 102},
    "t5": {"padding": 0, "eos": 1, "unknown": 2},
    "gpt2": {"bos": 11, "eos": 11},
}
_ALWAYS_CONTROL = """
    </s> <eos> <EOT> _<EOT> [EOS] [EOT] [e~[ <end_of_turn> <end_of_utterance> <turn|> <|call|>
    <|calls|> <|end|> <|end_of_text|> <|endoftext|> <|eom_id|> <|eot|> <|eot_id|> <|flush|>
    <|ifm|im_end|> <|im_end|> <|return|> <|tool_response> <\uff5cend▁of▁sentence\uff5c>
"""
_CONTROL_UNLESS_STATED = {
    "fim_pre": "<|fim_prefix|> <fim-prefix> <fim_prefix> <\uff5cfim▁begin\uff5c> <PRE> ▁<PRE> "
    "<|code_prefix|> <|prefix|>",
    "fim_suf": "<|fim_suffix|> <fim-suffix> <fim_suffix> <\uff5cfim▁hole\uff5c> <SUF> ▁<SUF> "
    "<|code_suffix|> <|suffix|>",
    "fim_mid": "<|fim_middle|> <fim-middle> <fim_middle> <\uff5cfim▁end\uff5c> <MID> ▁<MID> "
    "<|code_middle|> <|middle|>",
    "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
    "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
    "fim_sep": "<|file_sep|>",
}
CONTROL_BY_NAME = frozenset(" ".join([_ALWAYS_CONTROL, *_CONTROL_UNLESS_STATED.values()]).split())
_OLD_ROLE_NAMES = {"fim_pre": "prefix", "fim_suf": "suffix", "fim_mid": "middle"}
_HARMONY = {"<|start|>", "<|channel|>", "<|constrain|>", "<|message|>"}
# In a vocabulary with one of these, </s> is an HTML tag.
_SIGNS_OF_HTML = ("<|tool_response>", '<rfl:parameter name="')
_MASK_STRIPS_LEFT = {
    *("jina-v2-code", "jina-v2-de", "jina-v2-es", "mmbert"),  # pre-tokenizers
    *("jina-bert-v3", "nomic-bert-moe"),  # architectures
}


class GgufTokens:
    def __init__(self, name: str, metadata: Mapping[str, Any]) -> None:
        self.name = name
        self.stored = {key.removeprefix("tokenizer.ggml."): metadata[key] for key in metadata}
        if not (listed := self.stored.get("tokens")):
            is_projector = metadata.get("general.architecture") == "clip"
            fix = "it is a multimodal projector, so give the language model's file"
            fix = (
                fix if is_projector else "if the model is split into several files, give the first"
            )
            raise TokcoreError(f"{name} holds no tokenizer; {fix}.")
        limits.check(name, len(listed), limits.MAX_TOKENS, "tokens")
        limits.check_tokens(name, listed)
        self.model: str = self.stored["model"]
        self.spellings = [token or f"[EMPTY_{n}]" for n, token in enumerate(listed)]
        self.types: list[int] = self.stored.get("token_type", [NORMAL] * len(listed))[: len(listed)]
        self.id_of = {token: token_id for token_id, token in enumerate(self.spellings)}

    def role(self, role: str) -> str | None:
        """The token for a role such as `bos`."""
        default = _DEFAULT_IDS.get(self.model, {}).get(role, -1)
        ids = (self.stored.get(f"{role}_token_id", -1), default)
        return next((self.spellings[n] for n in ids if 0 <= n < len(self.spellings)), None)

    def framing(self, *, bos: bool, eos: bool = False) -> Json | None:
        """The post-processor. The arguments apply where the file does not say."""
        before, after = (
            [added_token(token, self.id_of[token])]
            if self.stored.get(f"add_{role}_token", default) and (token := self.role(role))
            else []
            for role, default in (("bos", bos), ("eos", eos))
        )
        return framing(before, after)

    @lazy
    def added(self) -> list[Json]:
        """The tokens that are found in the raw text, before the model sees it."""
        is_special = {
            token: kind != USER_DEFINED
            for token, kind in zip(self.spellings, self.types, strict=True)
            if kind in (UNKNOWN, CONTROL, USER_DEFINED)
        }
        is_special |= dict.fromkeys(self._control_by_name() & self.id_of.keys(), True)
        for token in _HARMONY & self.id_of.keys():
            is_special.setdefault(token, False)
        if any(sign in self.id_of for sign in _SIGNS_OF_HTML):
            is_special.pop("</s>", None)
        limits.check(self.name, len(is_special), limits.MAX_ADDED_TOKENS, "added tokens")
        return [
            added_token(token, self.id_of[token], special=is_special[token]) | self._strips(token)
            for token in sorted(is_special, key=self.id_of.__getitem__)
        ]

    @property
    def made_special(self) -> list[str]:
        """Tokens that llama.cpp makes special by name, although the file does not."""
        named = sorted(self._control_by_name() & self.id_of.keys(), key=self.id_of.__getitem__)
        return [token for token in named if self.types[self.id_of[token]] not in (UNKNOWN, CONTROL)]

    def _control_by_name(self) -> set[str]:
        names = set(_ALWAYS_CONTROL.split())
        for role, usual in _CONTROL_UNLESS_STATED.items():
            if not (self.role(role) or self.role(_OLD_ROLE_NAMES.get(role, role))):
                names.update(usual.split())
        if self.stored.get("pre") == "flint":
            names |= {"<|user|>", "<|observation|>"}
        return names

    def _strips(self, token: str) -> dict[str, bool]:
        """GGUF does not store `lstrip` and `rstrip`, so llama.cpp goes by the model's name."""
        model_name = str(self.stored.get("general.name")).lower()
        if {self.stored.get("pre"), self.stored.get("general.architecture")} & _MASK_STRIPS_LEFT:
            return {"lstrip": token == "<mask>"}
        if "phi-3" in model_name or "phi3" in model_name:
            return {"rstrip": token not in ("<unk>", "<s>", "<|endoftext|>")}
        return {"lstrip": "modern-bert" in model_name and token == "[MASK]"}

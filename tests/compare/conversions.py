"""A folder as GGUF, the way llama.cpp's converter writes it, with its own `gguf` package."""

import json
import re

import gguf
from gguf import TokenType

_LOOKS_SPECIAL = re.compile(r"<(pad|mask|unused.*|\|.*\||\uff5c.*\uff5c)>")


class Conversion:
    """Change an attribute to make a faulty file. Without `pre`, it is of SentencePiece's type."""

    def __init__(self, folder, pre=None, fillers=0):
        spec = json.loads((folder / "tokenizer.json").read_bytes())
        entries = {n: (token, TokenType.NORMAL) for token, n in spec["model"]["vocab"].items()}
        for added in spec["added_tokens"]:
            token = added["content"]
            is_control = added["special"] or _LOOKS_SPECIAL.fullmatch(token)
            entries[added["id"]] = (
                (token, TokenType.CONTROL)
                if is_control
                else (token.replace("▁", " "), TokenType.USER_DEFINED)
            )
        ids = range(max(entries) + 1 + fillers)
        filled = (entries.get(n, (f"[PAD{n}]", TokenType.UNUSED)) for n in ids)
        self.tokens, self.types = map(list, zip(*filled, strict=True))
        self.model, self.pre = ("gpt2", pre) if pre else ("llama", "default")
        self.special = gguf.SpecialVocab(folder, load_merges=bool(pre), n_vocab=len(ids))

    def demote(self, token, to=TokenType.NORMAL):
        self.types[self.tokens.index(token)] = to

    def write(self, path):
        writer = gguf.GGUFWriter(path, "llama")
        writer.add_tokenizer_model(self.model)
        if self.pre:
            writer.add_tokenizer_pre(self.pre)
        writer.add_token_list(self.tokens)
        writer.add_token_types(self.types)
        if self.model == "llama":
            # SentencePiece numbers the pieces of a BPE model in the order of their scores.
            writer.add_token_scores([-float(n) for n in range(len(self.tokens))])
            writer.add_add_space_prefix(False)
        self.special.add_to_gguf(writer, quiet=True)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()
        return path

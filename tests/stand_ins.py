"""Tokenizers of a real size in each family, made from Llama 3's first tokens with no download."""

import base64
import json
import math
from functools import cache
from importlib.metadata import distribution

import tokenizers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from tokcore.tokenizer.spelling import spell_bytes

SIZE = 30_000
END = "<|endoftext|>"
_TEMPLATE = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}{% endfor %}"


@cache
def _ranks():
    path = distribution("llama-models").locate_file("llama_models/llama3/tokenizer.model")
    lines = path.read_bytes().splitlines()[:SIZE]
    return {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, lines)}


def _texts():
    """The tokens that are whole characters, with no white space but a leading space."""
    texts = (token.decode(errors="replace") for token in _ranks())
    return [t for t in texts if "\ufffd" not in t and t.removeprefix(" ").split() == [t.strip()]]


def _last_merge(token):
    ranks, parts = _ranks(), [bytes([byte]) for byte in token]
    while len(parts) > 2:
        at = min(range(len(parts) - 1), key=lambda n: ranks.get(parts[n] + parts[n + 1], SIZE))
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return tuple(map(spell_bytes, parts))


def _bpe():
    """Like GPT-2: byte-level, with its pattern, one merge for each token and one special token."""
    vocab = {spell_bytes(token): rank for token, rank in _ranks().items()}
    made = Tokenizer(models.BPE(vocab, [_last_merge(t) for t in _ranks() if len(t) > 1]))
    made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    made.decoder = decoders.ByteLevel()
    made.add_special_tokens([END])
    roles = dict.fromkeys(("bos_token", "eos_token", "pad_token", "unk_token"), END)
    return made, roles | {"tokenizer_class": "GPT2Tokenizer", "chat_template": _TEMPLATE}


def _wordpiece():
    """Like uncased BERT."""
    texts = [text for text in _texts() if text == text.lower() and text.strip().isalnum()]
    characters = sorted(
        {text.lower() for text in _texts() if len(text) == 1 and text.isprintable()} | {*"心肌梗死"}
    )
    tokens = [
        *("[PAD]", "[unused0]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
        *characters,
        *(f"##{character}" for character in characters),
        *(text[1:] if text[0] == " " else f"##{text}" for text in texts),
    ]
    ids = {token: n for n, token in enumerate(dict.fromkeys(tokens))}
    return tokenizers.BertWordPieceTokenizer(ids), {"tokenizer_class": "BertTokenizer"}


def _unigram():
    """Like T5, with scores that fall with the rank."""
    texts = [" ", *(t for t in _texts() if normalizers.NFKC().normalize_str(t) == t)]
    pieces = [(text.replace(" ", "▁"), -math.log(n + 300)) for n, text in enumerate(texts)]
    specials = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    made = Tokenizer(models.Unigram([*((token, 0.0) for token in specials.values()), *pieces], 2))
    made.normalizer = normalizers.NFKC()
    made.pre_tokenizer, made.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    made.add_special_tokens(list(specials.values()))
    return made, specials | {"tokenizer_class": "PreTrainedTokenizerFast"}


def save_stand_in(kind, folder):
    """A folder as on the Hub, for "bpe", "wordpiece" or "unigram"."""
    made, config = {"bpe": _bpe, "wordpiece": _wordpiece, "unigram": _unigram}[kind]()
    made.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder

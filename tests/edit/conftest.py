"""A small tokenizer of each family, and a check of soundness by the `tokenizers` library alone."""

import json
import math
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from tests.stand_ins import save_stand_in
from tokcore import load

CORPUS = [
    "the cat sat on the mat and then the other cat sat there too",
    "there is no other reason for these rather strange stations",
    "the nation and the station are neither here nor there in 2026",
    "über die straße gehen die schönen katzen, über die brücke die anderen",
    "кошка сидит на окне и кошка смотрит на другую кошку",
    "aaaa aaa aaaaa banana bananas 100 1000 10000",
]


def train(words, rounds=90):
    """Plain BPE with ties broken by spelling, so that every run tests the same tokenizer."""
    words = [list(word) for word in words]
    tokens, merges = sorted({piece for word in words for piece in word}), []
    for _ in range(rounds):
        pairs = Counter(pair for word in words for pair in pairwise(word))
        merges.append(best := max(sorted(pairs), key=pairs.get))
        tokens.append("".join(best))
        for word in words:
            for at in range(len(word) - 1):
                if tuple(word[at : at + 2]) == best:
                    word[at : at + 2] = ["".join(best)]
    return list(dict.fromkeys(tokens)), merges


def numbered(*groups):
    return {token: id_ for id_, token in enumerate(dict.fromkeys(t for g in groups for t in g))}


def cut(pre_tokenizer):
    return [word for line in CORPUS for word, _ in pre_tokenizer.pre_tokenize_str(line)]


def byte_level(every_split):
    pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokens, merges = train(cut(pre_tokenizer))
    vocab = numbered(sorted(pre_tokenizer.alphabet()), tokens, ["Ġzebra"] * every_split)
    if every_split:
        splits = [(token[:at], token[at:]) for token in vocab for at in range(1, len(token))]
        merges = [(left, right) for left, right in splits if left in vocab and right in vocab]
    engine = Tokenizer(models.BPE(vocab, merges, ignore_merges=every_split))
    engine.pre_tokenizer, engine.decoder = pre_tokenizer, decoders.ByteLevel()
    return engine


def byte_fallback():
    tokens, merges = train(cut(pre_tokenizers.Metaspace()))
    vocab = numbered(["<unk>"], [f"<0x{byte:02X}>" for byte in range(256)], tokens)
    engine = Tokenizer(models.BPE(vocab, merges, unk_token="<unk>", byte_fallback=True))
    engine.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    engine.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    )
    return engine


def word_suffix():
    words = cut(pre_tokenizers.WhitespaceSplit())
    tokens, merges = train([*word[:-1], word[-1] + "</w>"] for word in words)
    vocab = numbered(tokens, ["<unk>"])
    engine = Tokenizer(models.BPE(vocab, merges, unk_token="<unk>", end_of_word_suffix="</w>"))
    engine.pre_tokenizer, engine.decoder = pre_tokenizers.WhitespaceSplit(), decoders.BPEDecoder()
    return engine


def wordpiece():
    tokens, _ = train(cut(pre_tokenizers.BertPreTokenizer()))
    vocab = numbered(tokens, ["<unk>"], [f"##{token}" for token in tokens if token != ","])
    engine = Tokenizer(models.WordPiece(vocab, unk_token="<unk>"))
    engine.normalizer = normalizers.BertNormalizer(strip_accents=False)
    engine.pre_tokenizer, engine.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    return engine


def unigram():
    tokens, _ = train(words := cut(pre_tokenizers.Metaspace()))
    text = "".join(words)
    pieces = [
        (token, math.log(text.count(token) / 3000) - n / 997) for n, token in enumerate(tokens)
    ]
    engine = Tokenizer(models.Unigram([*pieces[:60], ("<unk>", 0.0), *pieces[60:]], unk_id=60))
    engine.pre_tokenizer, engine.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    return engine


FAMILIES = {
    "byte-level": lambda: byte_level(every_split=False),
    "ranks": lambda: byte_level(every_split=True),
    "byte-fallback": byte_fallback,
    "word-suffix": word_suffix,
    "wordpiece": wordpiece,
    "unigram": unigram,
}


@cache
def family_json(name):
    engine = FAMILIES[name]()
    engine.add_special_tokens(
        ["<s>", "</s>", *(["<unk>"] if engine.token_to_id("<unk>") is not None else [])]
    )
    start, end = [(token, engine.token_to_id(token)) for token in ("<s>", "</s>")]
    template = processors.TemplateProcessing("<s> $A </s>", special_tokens=[start, end])
    engine.post_processor = {
        "wordpiece": processors.BertProcessing(end, start),
        "byte-level": processors.RobertaProcessing(end, start),
        "ranks": processors.Sequence([processors.ByteLevel(), template]),
    }.get(name, template)
    engine.enable_padding(pad_id=end[1], pad_token="</s>")
    return engine.to_str()


@pytest.fixture(scope="session")
def small():
    return lambda name: Tokenizer.from_str(family_json(name))


@pytest.fixture(scope="session", params=list(FAMILIES))
def family(request):
    return request.param


@pytest.fixture(scope="session")
def corpus():
    return CORPUS


@pytest.fixture(scope="session")
def folder_of(tmp_path_factory):
    """The folder of a stand-in of 30,000 tokens or fewer: "bpe", "wordpiece" or "unigram"."""
    return cache(lambda kind: save_stand_in(kind, tmp_path_factory.mktemp(kind)))


@pytest.fixture(scope="session")
def sized(folder_of):
    """A stand-in, or "llama3", loaded."""
    return cache(lambda name: load(name if name == "llama3" else folder_of(name)))


def reached(engine, spec):
    """The tokens that the model emits for their own spelling."""
    suffix = spec["model"].get("end_of_word_suffix") or ""
    return {
        token
        for token in engine.get_vocab(with_added_tokens=False)
        if [piece.value for piece in engine.model.tokenize(token.removesuffix(suffix))] == [token]
    }


@pytest.fixture(scope="session")
def check_sound():
    def check(before_json, editor):
        """Gives the saved result, as the library loads it."""
        files = editor.export()
        old, new = json.loads(before_json), json.loads(files["tokenizer.json"])
        before, after = (
            Tokenizer.from_str(before_json),
            Tokenizer.from_buffer(files["tokenizer.json"]),
        )
        old_ids, new_ids = before.get_vocab(), after.get_vocab()

        assert len(set(new_ids.values())) == len(new_ids) == editor.tokenizer.vocab_size
        assert new_ids == editor.tokenizer.vocabulary.id_of
        assert [t["content"] for t in new["added_tokens"]] == [
            t["content"] for t in old["added_tokens"]
        ]
        assert all(new_ids[token["content"]] == token["id"] for token in new["added_tokens"])
        assert after.encode("").tokens == before.encode("").tokens
        assert after.encode("").ids == [new_ids[token] for token in before.encode("").tokens]
        if (unk_id := old["model"].get("unk_id")) is not None:
            assert after.id_to_token(new["model"]["unk_id"]) == before.id_to_token(unk_id)
        for left, right in json.loads(after.to_str())["model"].get("merges", ()):
            assert {left, right, left + right} <= new_ids.keys()

        id_map = json.loads(files["id_map.json"])
        moves = sorted((int(old_id), new_id) for old_id, new_id in id_map["old_to_new"].items())
        assert all(before.id_to_token(a) == after.id_to_token(b) for a, b in moves)
        assert all(first[1] < second[1] for first, second in pairwise(moves))
        fresh = {token["id"]: token["token"] for token in id_map["new_tokens"]}
        assert sorted([*fresh, *dict(moves).values()]) == sorted(new_ids.values())
        assert all(new_ids[token] == id_ for id_, token in fresh.items())
        if any(change.removed for change in editor.changes):
            assert sorted(new_ids.values()) == list(range(len(new_ids)))
        else:
            assert old_ids.items() <= new_ids.items()

        added = {token["content"] for token in old["added_tokens"]}
        assert (reached(before, old) & new_ids.keys()) - added <= reached(after, new)
        return after

    return check

"""Small vocabularies in every file that one of transformers' tokenizer classes reads."""

import io
import json
from functools import cache

import sentencepiece
import tokenizers

LINES = ["Good morning to the harbour.", "the tide is high this morning, 42 m", "a good wind 山"]
SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
SPECIALS += ["<|endoftext|>", "<|startoftext|>", "<cls>", "<eos>", "</n>", "</_>", "</d>", "<d>"]
WORD_END_CLASSES = ("BioGpt", "Flaubert", "FSMT", "Herbert", "OpenAIGPT", "XLM", "CLIP")


@cache
def sentencepiece_model(kind="unigram"):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES * 20),
        model_writer=model,
        model_type=kind,
        vocab_size=60,
        hard_vocab_limit=False,
        control_symbols=["[CLS]", "[SEP]", "[MASK]", "<pad>"],
        minloglevel=2,
    )
    return model.getvalue()


def pieces():
    model = sentencepiece.SentencePieceProcessor(model_proto=sentencepiece_model())
    return sorted(model.id_to_piece(list(range(7, model.get_piece_size()))))


@cache
def bpe(word_end):
    library = tokenizers.Tokenizer(tokenizers.models.BPE())
    splitters = tokenizers.pre_tokenizers
    library.pre_tokenizer = splitters.Whitespace() if word_end else splitters.ByteLevel()
    alphabet = {"initial_alphabet": splitters.ByteLevel.alphabet()}
    settings = {"end_of_word_suffix": "</w>"} if word_end else alphabet
    trainer = tokenizers.trainers.BpeTrainer(show_progress=False, **settings)
    library.train_from_iterator(LINES, trainer)
    model = json.loads(library.to_str())["model"]
    return sorted(model["vocab"]), "".join(f"{left} {right}\n" for left, right in model["merges"])


def numbered(tokens):
    return json.dumps({token: n for n, token in enumerate(dict.fromkeys([*SPECIALS, *tokens]))})


def class_files(name, file_names):
    """Contents for the files that the class called `name` reads."""
    if file_names == ["tokenizer.json"]:
        file_names = ["tokenizer.model"]
    letters = sorted(set("".join(LINES)) - {" "})
    words = [*letters, *(f"##{letter}" for letter in letters), "good", "morn", "##ing", "the"]
    tokens, merges = bpe(name.removesuffix("Tokenizer") in WORD_END_CLASSES)
    if any(each.endswith((".model", ".spm")) for each in file_names):
        tokens = pieces()
    elif "merges.txt" not in file_names:
        tokens = [*letters, "|"]
    counted = "".join(f"{token} 1\n" for token in [*letters, *(f"{c}@@" for c in letters)])
    by_name = {
        "vocab.txt": counted if "bpe.codes" in file_names else "\n".join([*SPECIALS, *words, ""]),
        "prophetnet.tokenizer": "\n".join([*SPECIALS, *words, ""]),
        "merges.txt": f"#version: 0.2\n{merges}",
        "bpe.codes": "t h 9\nth e</w> 8\n",
        "dict.txt": "".join(f"{piece} 1\n" for piece in pieces()),
        "entity_vocab.json": numbered(["[MASK2]"]),
        "emoji.json": '{"emoji": {}, "emoji_inv": {}}',
        "normalizer.json": "{}",
    }
    kind = "bpe" if "tokenizer.model" in file_names else "unigram"
    return {
        each: sentencepiece_model(kind)
        if each.endswith((".model", ".spm"))
        else by_name.get(each, numbered(tokens)).encode()
        for each in file_names
        if each not in ("tokenizer.json", "tokenizer_config.json")
    }


def write_folder(folder, files, **config):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    if config:
        (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder

"""The libraries' trainers, behind plain arguments and results, so that a worker can run them."""

import io
from collections.abc import Mapping, Sequence

import orjson
import tokenizers

from tokcore.tokenizer.pipeline import Json

_TEXTS_A_BATCH = 1000


def train_merges(
    stages: Json, texts: Sequence[str], size: int, options: Mapping[str, object]
) -> tuple[list[str], list[list[str]]]:
    """BPE's tokens in id order, and its merges. WordPiece is trained the same way."""
    untrained = {"type": "BPE", "vocab": {}, "merges": []}
    engine = tokenizers.Tokenizer.from_buffer(orjson.dumps(stages | {"model": untrained}))
    batches = (texts[at : at + _TEXTS_A_BATCH] for at in range(0, len(texts), _TEXTS_A_BATCH))
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=size, show_progress=False, **options)
    engine.train_from_iterator(batches, trainer)
    model = orjson.loads(engine.to_str())["model"]
    return sorted(model["vocab"], key=model["vocab"].get), model["merges"]


def train_unigram(texts: Sequence[str], size: int, options: Mapping[str, object]) -> bytes:
    """A SentencePiece model file."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=model, vocab_size=size, minloglevel=2, **options
    )
    return model.getvalue()

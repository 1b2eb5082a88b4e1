"""Whether a tokenizer fits a model: its ids, and the way it cuts text."""

import os
from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np

from tokcore.catalog import Source, load
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Tokenizer
from tokcore.train.findings import CheckReport, Finding, Status
from tokcore.train.model_config import ConfigSource, ModelConfig, read_config
from tokcore.train.style_check import StyleCheck
from tokcore.util.text import check_text
from tokcore.util.wording import counted
from tokcore.vocabulary.quoting import legible_token
from tokcore.weights.configs import USUAL_PADDING
from tokcore.weights.files import FolderFiles
from tokcore.weights.id_conflicts import id_conflicts

_STATUSES = get_args(Status)
_SAVE_MODEL = "For an edited tokenizer, `tokcore edit --save-model` writes a model that fits."


def check_model(
    tokenizer: Source,
    config: ConfigSource | None = None,
    sample: str | Sequence[str] | None = None,
    *,
    encoding: str | None = None,
) -> CheckReport:
    """Check that every id fits the config's `vocab_size`, and matches its folder's tokenizer.

    With a `sample` of text, check too that it is split the way that the vocabulary was built.
    """
    if config is None and sample is None:
        raise TokcoreError("Give a model config, a sample of text, or both.")
    model = None if config is None else read_config(config, encoding)
    texts = None if sample is None else _texts(sample)
    loaded = load(tokenizer)
    style = StyleCheck(loaded, texts)
    findings = [*(_check_ids(loaded, model) if model else ()), *style.findings()]
    return CheckReport(
        tokenizer=loaded.name,
        vocab_size=loaded.vocab_size,
        largest_id=_largest_id(loaded),
        config=model.name if model else None,
        config_vocab_size=model.vocab_size if model else None,
        vocabulary_style=style.vocabulary,
        splitting_style=style.splitting,
        trials=tuple(style.trials),
        findings=tuple(sorted(findings, key=lambda finding: _STATUSES.index(finding.status))),
    )


def _texts(sample: str | Sequence[str]) -> list[str]:
    texts = [sample] if isinstance(sample, str | os.PathLike) else list(sample)
    if not all(isinstance(text, str) for text in texts):
        raise TokcoreError("The sample must be a string or a list of strings, not a path.")
    if not check_text("".join(texts), "The sample").strip():
        raise TokcoreError("The sample is empty.")
    return texts


def _largest_id(tokenizer: Tokenizer) -> int:
    return max([tokenizer.vocabulary.max_id, *tokenizer.pipeline.post_processor_tokens.values()])


def _check_ids(tokenizer: Tokenizer, model: ModelConfig) -> Iterator[Finding]:
    needed, rows = _largest_id(tokenizer) + 1, model.vocab_size
    against_own = list(_against_own_tokenizer(tokenizer, model))
    yield from against_own
    if needed > rows:
        reason = _overflow(tokenizer, model, needed)
        if not against_own:
            reason += (
                f" For a new model, set vocab_size to at least {needed:,}. For a trained one, use "
                "its own tokenizer."
            )
        elif all(finding.status != "failed" for finding in against_own):
            # A larger vocab_size alone would stop the trained weights from loading.
            reason += f" The embeddings need {needed:,} rows. {_SAVE_MODEL}"
        yield Finding(topic="ids", status="failed", reason=reason)
    elif all(finding.status != "failed" for finding in against_own):
        reason = f"Every id fits: the largest is {needed - 1:,} and vocab_size is {rows:,}."
        if spare := rows - needed:
            reason += f" The config is padded by {counted(spare, 'row')}, which is fine."
        if spare > max(USUAL_PADDING, rows // 100) and not against_own:
            reason += (
                " That is more than usual, so check that the model was trained with this tokenizer."
            )
        yield Finding(topic="ids", status="passed", reason=reason)
    for key, token_id in model.token_ids:
        if token_id >= rows or tokenizer.vocabulary.rows_of([min(token_id, needed)])[0] < 0:
            fault = "beyond its vocab_size" if token_id >= rows else "not an id of this tokenizer"
            reason = f"The config's {key} is {token_id:,}, which is {fault}."
            yield Finding(topic="ids", status="warning", reason=reason)


def _against_own_tokenizer(tokenizer: Tokenizer, model: ModelConfig) -> Iterator[Finding]:
    try:
        own = FolderFiles.at(model.folder).own_tokenizer() if model.folder else None
        conflicts = id_conflicts(tokenizer, own) if own else None
    except TokcoreError as error:
        reason = f"The ids could not be compared with the model's own tokenizer: {error}"
        yield Finding(topic="ids", status="warning", reason=reason)
        return
    if conflicts is None:
        return
    if conflicts.reason:
        reason = f"{conflicts.reason} The model would see the wrong tokens. {_SAVE_MODEL}"
        yield Finding(topic="ids", status="failed", reason=reason)
    elif new := conflicts.untrained:
        reason = (
            f"The model's own tokenizer lacks {counted(len(new), 'token')}, such as {new[0]!r}, "
            "so the model was not trained on them."
        )
        yield Finding(topic="ids", status="warning", reason=reason)
    else:
        reason = "Every token has the id that the model's own tokenizer gives it."
        yield Finding(topic="ids", status="passed", reason=reason)


def _overflow(tokenizer: Tokenizer, model: ModelConfig, needed: int) -> str:
    vocabulary = tokenizer.vocabulary
    beyond = np.flatnonzero(vocabulary.ids >= model.vocab_size)
    if len(beyond):
        what = "1 token has an id" if len(beyond) == 1 else f"{len(beyond):,} tokens have ids"
        first = legible_token(tokenizer, vocabulary.spellings[beyond[0]])
        what += f" too high for the model, starting at {first!r} (id {vocabulary.ids[beyond[0]]:,})"
    else:
        what = f"The post-processor adds the id {needed - 1:,}"
    return (
        f"{what}. The config's vocab_size is {model.vocab_size:,}, so the embedding lookup "
        "would fail."
    )

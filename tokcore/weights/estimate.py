"""How much smaller or larger an edit makes a model, from its config alone."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tokcore.errors import TokcoreError
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.pipeline import Json
from tokcore.weights.checkpoint import refuse_unrelated_size, text_config
from tokcore.weights.reports import SizeChange
from tokcore.weights.roles import refuse_quantised

_WIDTH_KEYS = (
    *("word_embed_proj_dim", "embedding_size", "hidden_size", "d_model", "n_embd", "dim"),
    *("emb_dim", "n_embed"),
)
_VALUE_BYTES = {"float64": 8, "float16": 2, "bfloat16": 2}
_HAS_HEAD = re.compile(r"LM|ConditionalGeneration|PreTraining")
_HAS_BIAS = re.compile(
    r"MaskedLM|PreTraining|(Bart|Marian|Pegasus)\w*(Generation|MTModel)|\b(Phi|GPTJ|CodeGen)For"
)


@dataclass(frozen=True)
class TableLayout:
    """What a config says about its model's token tables."""

    rows: int
    parameters_per_row: int
    bytes_per_parameter: int

    def resized_to(self, rows: int) -> SizeChange:
        parameters = (self.rows - rows) * self.parameters_per_row
        return SizeChange(
            rows_before=self.rows,
            rows_after=rows,
            parameters_saved=parameters,
            bytes_saved=parameters * self.bytes_per_parameter,
        )


def table_layout(name: str, config: Json, tokenizer: Tokenizer) -> TableLayout:
    """An estimate: the files may store a tied table twice, or in another type."""
    refuse_quantised(config)
    text = text_config(name, config, tokenizer)
    refuse_unrelated_size(name, text, tokenizer)
    settings = text.full | {key: value for key, value in text.part.items() if value is not None}
    widths = [settings[key] for key in _WIDTH_KEYS if type(settings.get(key)) is int]
    if not widths:
        raise TokcoreError(f"The config of {name} has no hidden_size.")
    classes = str(text.full.get("architectures") or "")
    # transformers 4 tied by default, and left the key out if the model did.
    tied = settings.get("tie_word_embeddings", True)
    tables = 2 if not tied and (not classes or _HAS_HEAD.search(classes)) else 1
    dtype = settings.get("dtype") or settings.get("torch_dtype")
    return TableLayout(
        rows=text.rows,
        parameters_per_row=widths[0] * tables + bool(_HAS_BIAS.search(classes)),
        bytes_per_parameter=_VALUE_BYTES.get(str(dtype), 4),
    )

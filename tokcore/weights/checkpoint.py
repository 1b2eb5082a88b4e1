"""A model's configs and tensor headers, matched with the tokenizer whose ids it reads."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tokcore.errors import TokcoreError
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.pipeline import Json
from tokcore.weights.configs import (
    CONFIG_FILE,
    USUAL_PADDING,
    Keys,
    parts,
    read_json,
    size_of,
    with_defaults,
)
from tokcore.weights.files import ModelFiles
from tokcore.weights.id_conflicts import id_conflicts
from tokcore.weights.roles import named_tables, refuse_quantised
from tokcore.weights.tensors import Tensor, WeightsFile, read_shard, weight_files
from tokcore.weights.token_ids import OTHER_MODALITY


@dataclass(frozen=True)
class TextConfig:
    """A model's config, and the part of it that describes the tokenizer's vocabulary."""

    full: Json
    """With the defaults of its class."""
    keys: Keys
    part: Json
    rows: int


@dataclass(frozen=True)
class Checkpoint:
    files: ModelFiles
    stated: Json
    """config.json as it is stored."""
    text: TextConfig
    shards: list[WeightsFile]

    @property
    def tensors(self) -> list[Tensor]:
        return [tensor for shard in self.shards for tensor in shard.tensors]

    def no_table_error(self) -> TokcoreError:
        return TokcoreError(
            f"{self.files.name} has no token table of {self.text.rows:,} rows, its vocab_size."
        )


def read_checkpoint(files: ModelFiles, tokenizer: Tokenizer) -> Checkpoint:
    """Reads no tensor. Refuses a model that was not made for this tokenizer's ids."""
    if "adapter_config.json" in files.names:
        raise TokcoreError(
            f"{files.name} holds an adapter (adapter_config.json); merge it into its model first."
        )
    names = weight_files(files)
    stated = read_json(files, CONFIG_FILE)
    refuse_quantised(stated)
    own = files.own_tokenizer()
    if own and (reason := id_conflicts(tokenizer, own).reason):
        raise TokcoreError(f"{tokenizer.name} is not the tokenizer of {files.name}. {reason}")
    shards = [read_shard(files, name) for name in names]
    tensors = [tensor for shard in shards for tensor in shard.tensors]
    refuse_quantised(stated, tensors)
    table_sizes = {table.tensor.shape[table.axis] for table in named_tables(tensors)}
    text = text_config(files.name, stated, tokenizer, table_sizes)
    if not own:
        refuse_unrelated_size(files.name, text, tokenizer)
    return Checkpoint(files, stated, text, shards)


def refuse_unrelated_size(name: str, text: TextConfig, tokenizer: Tokenizer) -> None:
    if text.rows - tokenizer.vocabulary.max_id > max(USUAL_PADDING, text.rows // 20):
        raise TokcoreError(
            f"{tokenizer.name} does not look like the tokenizer of {name}: it has "
            f"{tokenizer.vocab_size:,} tokens, and the model's vocab_size is {text.rows:,}."
        )


def text_config(
    name: str, stated: Json, tokenizer: Tokenizer, table_sizes: Collection[int] = ()
) -> TextConfig:
    """Of several vocabularies, the smallest that holds the tokenizer's and has a table."""
    full = with_defaults(stated)
    if not (found := list(_vocabularies(full))):
        raise TokcoreError(f"The config of {name} has no vocab_size that is a whole number.")
    vocabulary = tokenizer.vocabulary
    # An added token may lie past the table, as the image token of Gemma 3's text models does.
    needed = int(vocabulary.ids[vocabulary.kinds < Kind.SPECIAL].max(initial=0)) + 1
    if not (fitting := [each for each in found if each.rows >= needed]):
        raise TokcoreError(
            f"{tokenizer.name} is not the tokenizer of {name}: its ids reach {needed - 1:,}, and "
            f"the model's vocab_size is {max(each.rows for each in found):,}."
        )
    # The inner of two equal sizes is the one that the model uses.
    return min(fitting, key=lambda each: (each.rows not in table_sizes, each.rows, not each.keys))


def _vocabularies(config: Json) -> Iterator[TextConfig]:
    for keys, part in parts(config):
        if (rows := size_of(part)) and not OTHER_MODALITY.search(".".join(keys)):
            yield TextConfig(config, keys, part, rows)

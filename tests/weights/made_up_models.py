"""Tiny model folders. They are read back with `safetensors`, not with the code under test."""

import json

import numpy as np
import safetensors
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

WIDTH = 6
INPUT, OUTPUT, BIAS = "model.embed_tokens.weight", "lm_head.weight", "lm_head.bias"
MERGES = [
    tuple(merge.split())
    for merge in (
        *("t h", "th e", "Ġ the", "c a", "ca t", "Ġ cat", "z q", "zq x", "d o", "do g", "Ġ dog"),
        *("Ġ b", "Ġb e", "Ġbe h", "Ġbeh ind", "i n", "in d", "q q"),
    )
]
_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8", "I8": "i1"}


def byte_level_engine(without=()):
    """Its special tokens come last, so that every deletion moves them."""
    alphabet = sorted(set(pre_tokenizers.ByteLevel.alphabet()) - set(without))
    tokens = [*alphabet, *map("".join, MERGES)]
    engine = Tokenizer(models.BPE({token: n for n, token in enumerate(tokens)}, MERGES))
    engine.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    engine.decoder = decoders.ByteLevel()
    engine.add_special_tokens(["<s>", "</s>", "<pad>"])
    return engine


ID = byte_level_engine().get_vocab()
SIZE = len(ID)


def values(*shape, dtype="F32", seed=0):
    """Random values. A bfloat16 is held as its 16 bits."""
    floats = np.random.default_rng([seed, *shape]).normal(size=shape).astype("<f4")
    return (floats.view("<u4") >> 16 if dtype == "BF16" else floats).astype(_TYPES[dtype])


def as_floats(stored):
    return (stored.astype("<u4") << 16).view("<f4") if stored.dtype == "<u2" else stored


def llama_tensors(rows=SIZE, dtype="F32"):
    return {
        INPUT: values(rows, WIDTH, dtype=dtype),
        "model.layers.0.mlp.up_proj.weight": values(2 * WIDTH, WIDTH, dtype=dtype),
        OUTPUT: values(rows, WIDTH, dtype=dtype, seed=1),
        BIAS: values(rows, dtype=dtype),
        "model.norm.weight": values(WIDTH, dtype=dtype),
    }


def safetensors_bytes(tensors):
    names = {np.dtype(numpy_type): name for name, numpy_type in _TYPES.items()}
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, array in tensors.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": names[array.dtype], "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def save_model(folder, tensors=None, config=None, shards=1, files=None, engine=None):
    tensors = llama_tensors() if tensors is None else tensors
    stated = {"vocab_size": SIZE, "hidden_size": WIDTH, "eos_token_id": ID["</s>"]} | (config or {})
    contents = {"config.json": stated, "tokenizer.json": (engine or byte_level_engine()).to_str()}
    if shards == 1:
        contents["model.safetensors"] = safetensors_bytes(tensors)
    else:
        names = [f"model-{n + 1:05}-of-{shards:05}.safetensors" for n in range(shards)]
        places = {name: names[n % shards] for n, name in enumerate(tensors)}
        index = {"metadata": {"total_size": 1}, "weight_map": places}
        contents["model.safetensors.index.json"] = index
        for file in names:
            contents[file] = safetensors_bytes({k: tensors[k] for k in places if places[k] == file})
    for name, content in (contents | (files or {})).items():
        if content is not None:
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def read_tensors(folder):
    return {
        name: np.frombuffer(each["data"], _TYPES[each["dtype"]]).reshape(each["shape"])
        for file in folder.glob("*.safetensors")
        for name, each in safetensors.deserialize(file.read_bytes())
    }


def read_json(folder, name="config.json"):
    return json.loads((folder / name).read_bytes())


def read_ids(folder):
    return Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()

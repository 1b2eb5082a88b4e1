"""Small GGUF files, written with llama.cpp's own `gguf` package."""

import gguf

from tokcore.tokenizer.spelling import BYTE_ALPHABET, spell_bytes

TEXT = (
    "I'LL pay $1234567+x2 iPhone's  (a|b),\r\n\n  c/d!\n/e 12 "
    "山水かな한。　мирДа é²३ `f`\t\t…      <sentinel:1> "
)


def write_gguf(path, model=None, tokens=(), *, types=None, name="test", arch="llama", **stored):
    """`stored` are further keys under `tokenizer.ggml`."""
    writer = gguf.GGUFWriter(path, arch)
    writer.add_name(name)
    if model:
        stored = {"model": model, "tokens": list(tokens), **stored}
        stored["token_type"] = types or [1] * len(tokens)
    for key, value in stored.items():
        kind = gguf.GGUFValueType.get_type(value)
        kind = gguf.GGUFValueType.UINT32 if key.endswith("_id") else kind
        writer.add_key_value(f"tokenizer.ggml.{key}", value, kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return path


def write_substring_bpe(path, pre):
    """Its merges join any few bytes of `TEXT`, so the tokens show where that was split."""
    spelt = spell_bytes(TEXT.encode())
    pieces = [
        spelt[n : n + size] for size in range(14, 1, -1) for n in range(len(spelt) - size + 1)
    ]
    pieces = list(dict.fromkeys(pieces))
    merges = [f"{piece[:-1]} {piece[-1]}" for piece in pieces]
    return write_gguf(path, "gpt2", [*BYTE_ALPHABET, *pieces], merges=merges, pre=pre)

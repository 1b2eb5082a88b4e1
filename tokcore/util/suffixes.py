"""Chooses an output's format from its file extension."""

import os
from collections.abc import Sequence
from pathlib import Path

from tokcore.errors import TokcoreError

REPORT_SUFFIXES = (".json", ".md", ".markdown", ".html", ".htm", ".csv")
ID_MAP_SUFFIXES = (".json", ".csv")
JSON_SUFFIXES = (".json",)

# Not `mimetypes`: its list lacks most data formats, and differs between machines.
_FORMATS = """
    json jsonl ndjson json5 jsonc yaml yml toml ini cfg conf xml plist properties
    csv tsv tab psv parquet pq arrow feather ipc orc avro msgpack cbor bson pb proto
    xls xlsx xlsm xlsb ods numbers sql db sqlite sqlite3 duckdb dta sav rds rdata mat
    pkl pickle joblib npy npz h5 hdf5 pt pth ckpt onnx safetensors gguf bin
    model tiktoken bpe vocab spm jinja
    txt text md markdown mdx rmd qmd rst adoc asciidoc org tex latex typ html htm xhtml mhtml
    pdf ps eps doc docx odt rtf pages ppt pptx odp key epub mobi eml ipynb
    png jpg jpeg gif svg webp bmp tif tiff ico heic avif mp3 wav mp4 mov webm
    zip gz tgz bz2 xz lzma zst lz4 br tar 7z rar whl
    py js ts jsx tsx css sh bat ps1 r c h cpp java go rs rb php exe
    po pot mo xlf xliff tmx strings resx srt vtt
"""


def output_suffix(path: str | os.PathLike[str], written: Sequence[str]) -> str:
    """Which of the `written` suffixes applies: the path's own, else the first.

    A suffix that names another format is an error; one that names none, as in `run.2`, is not.
    """
    suffix = Path(path).suffix.lower()
    if suffix in written:
        return suffix
    if suffix[1:] in _FORMATS.split():
        choice = " or ".join(filter(None, [", ".join(written[:-1]), written[-1]]))
        raise TokcoreError(f"{path} cannot be written as {suffix}; use {choice}.")
    return written[0]

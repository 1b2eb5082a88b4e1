"""The format that a file's name suggests."""

import re
from pathlib import PurePath

from tokcore.documents.shard import Format

DATA_SUFFIXES: dict[str, Format] = {
    "txt": "lines",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
    "csv": "csv",
    "tsv": "csv",
    "parquet": "parquet",
}
_MARKUP = re.compile(r"md|markdown|mdx|mdc|mkd|mdown|rmd|qmd|rst|adoc|asciidoc|org|tex|prompty?")
_CODE = re.compile(
    r"py[ixw]?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|java|kts?|scala|groovy|gradle|clj[sc]?|go|rs"
    r"|[ch](c|h|pp|xx)?|cuh?|mm?|cs|fsx?|vb|swift|dart|zig|nim|rb|erb|php|p[lm]|lua|r|jl|exs?|erl"
    r"|hs|mli?|elm|lisp|scm|rkt|f9[05]|asm|sol|(ba|z|fi|k)?sh|psm?1|bat|cmd|sql|graphql|gql|proto"
    r"|x?html?|[sp]?css|sass|less|xml|xslt?|ya?ml|toml|ini|cfg|conf|tf|hcl|nix|cmake|mk|bzl"
    r"|jinja2?|j2|hbs|mustache|liquid|te?mpl|tpl|diff|patch"
)
_CODE_NAMES = ("makefile", "dockerfile", "containerfile", "justfile", "gemfile", "cmakelists.txt")
_SUFFIX = re.compile(r"\.(\w+?)(?:\.\d+)?(?:\.(?:gz|gzip|zst|zstd|bz2|xz))?$")
# In a parallel corpus these suffixes are Czech, Polish, Malayalam and Serbo-Croatian.
_TRANSLATIONS = re.compile(
    r"\b(?:[a-z]{2}-(cs|pl|ml|sh)\.\1|(cs|pl|ml|sh)-[a-z]{2}\.\2)\b"
    r"|^(?:train|valid|dev|test|corpus)\.(?:cs|pl|ml)\b"
)


def suffix_of(name: str) -> str:
    """In lower case, without a part number or a compression suffix after it."""
    suffix = _SUFFIX.search(name.lower())
    return suffix[1] if suffix else ""


def is_code(name: str) -> bool:
    base = PurePath(name).name
    if base.lower() in _CODE_NAMES:
        return True
    return bool(_CODE.fullmatch(suffix_of(base))) and not _TRANSLATIONS.search(base)


def format_by_name(name: str) -> Format | None:
    """Markdown and source files are one document each, since a model is given them whole."""
    if is_code(name) or _MARKUP.fullmatch(suffix_of(name)):
        return "files"
    return DATA_SUFFIXES.get(suffix_of(name))

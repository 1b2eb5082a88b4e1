"""`tokcore fetch`."""

import json
from typing import Annotated

import typer

from tokcore.cli.common import JsonOption, TokenizersOption, progress, warn
from tokcore.errors import TokcoreError


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Built-in or model names, Hub ids or flores; all built-in ones if left out."
        ),
    ] = None,
    tokenizers: TokenizersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Download tokenizers, or the FLORES sentences, for use without a network."""
    from concurrent.futures import ThreadPoolExecutor

    from tokcore.catalog.families import FAMILIES

    with_files = [name for name, family in FAMILIES.items() if not family.ctok]
    wanted = [*(names or ()), *(tokenizers or ())] or with_files
    results: list[dict[str, object]] = []
    with ThreadPoolExecutor(4) as pool, progress("Downloading") as advance:
        for result in pool.map(_fetch, wanted):
            results.append(result)
            advance(len(results) / len(wanted), "Downloading")
    if as_json:
        print(json.dumps(results, indent=2))
    for result in results:
        if not result["ready"]:
            warn(str(result["detail"]))
        elif not as_json:
            print(f"{result['name']} is ready: {result['detail']}")
    if not all(result["ready"] for result in results):
        raise typer.Exit(2)


def _fetch(name: str) -> dict[str, object]:
    from tokcore.catalog import load

    try:
        if name == "flores":
            from tokcore.languages.flores import fetch_flores

            detail = str(fetch_flores())
        else:
            detail = f"{load(name).vocab_size:,} tokens"
    except TokcoreError as error:
        return {"name": name, "ready": False, "detail": str(error)}
    return {"name": name, "ready": True, "detail": detail}

"""`tokcore shares`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tokcore.cli.common import JsonOption
from tokcore.cli.outputs import Output
from tokcore.util.wording import counted

app = typer.Typer(help="List, delete and back up the stored shares.", no_args_is_help=True)


@app.command("list")
def list_shares(as_json: JsonOption = False) -> None:
    """List the stored shares, oldest first. Their content is not shown."""
    from tokcore.render.document import Document, Facts, Table
    from tokcore.render.media.terminal import to_text
    from tokcore.sharing.store import Store, megabytes

    store = Store()
    shares, used = store.shares(), store.used_bytes()
    if as_json:
        summary = {"path": str(store.path), "used_bytes": used, "limit_bytes": store.limit_bytes}
        listed = [share.model_dump(mode="json") for share in shares]
        typer.echo(json.dumps({**summary, "shares": listed}, indent=2))
        return
    usage = f"{megabytes(used)} of {megabytes(store.limit_bytes)}"
    facts = Facts([("Store", str(store.path)), ("Used", usage), ("Shares", f"{len(shares):,}")])
    rows = [
        [share.id, f"{share.created:%Y-%m-%d %H:%M}", share.page, megabytes(share.size_bytes)]
        for share in shares
    ]
    table = Table(["Id", "Created (UTC)", "Page", "Size"], rows)
    typer.echo(to_text(Document("", [facts, table] if rows else [facts])))


@app.command()
def delete(
    shares: Annotated[list[str], typer.Argument(help="Ids or links.")], as_json: JsonOption = False
) -> None:
    """Delete shares permanently. Their links stop working."""
    from tokcore.sharing.links import stored_id
    from tokcore.sharing.store import Store

    ids = list(dict.fromkeys(map(stored_id, shares)))
    Store().remove(ids)
    typer.echo(json.dumps({"deleted": ids}) if as_json else f"Deleted {', '.join(ids)}.")


@app.command()
def backup(
    target: Annotated[
        Path, typer.Argument(help="A new file."), Output([".db", ".sqlite", ".sqlite3"])
    ],
    as_json: JsonOption = False,
) -> None:
    """Copy the store. This is safe while the server runs."""
    from tokcore.sharing.store import Store

    Store().back_up(target)
    count = len(Store(target).shares())
    done = {"path": str(target), "shares": count}
    typer.echo(json.dumps(done) if as_json else f"Backed up {counted(count, 'share')} to {target}.")

"""A document as one HTML file that needs no server and may not use the network."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import assert_never

import orjson

from tokcore.render import charts
from tokcore.render.cells import grid, visible, visible_lines
from tokcore.render.document import (
    Block,
    Bullets,
    Chart,
    Document,
    Facts,
    Heading,
    Paragraph,
    Table,
    Verbatim,
)

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{blocks}
</main>
<footer>Made with tokcore</footer>
{scripts}
</body>
</html>
"""
_POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'"


def to_html(document: Document) -> str:
    has_charts = any(isinstance(block, Chart) for block in document.blocks)
    scripts = _chart_scripts() if has_charts else ()
    allowed = " ".join(map(_script_hash, scripts)) or "'none'"
    return _PAGE.format(
        policy=f"{_POLICY}; img-src data:; script-src {allowed}",
        title=_text(document.title),
        style=asset("page.css") + asset("blocks.css"),
        blocks="\n".join(map(block_html, document.blocks)),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )


def block_html(block: Block) -> str:
    """One block, for a page that holds blocks.css."""
    match block:
        case Heading(text):
            return f"<h2>{_text(text)}</h2>"
        case Paragraph(text, tone):
            return f'<p class="{tone}">{_text(text)}</p>'
        case Bullets(items):
            return f"<ul>{_each('li', items)}</ul>"
        case Facts(rows):
            lines = (_each("dt", [label]) + _each("dd", [value]) for label, value in rows)
            return f'<dl class="report-facts">{"".join(lines)}</dl>'
        case Table():
            return _table(block)
        case Verbatim(text):
            return "<pre>\n" + html.escape("\n".join(visible_lines(text))) + "</pre>"
        case Chart():
            return _chart(block)
        case _:
            assert_never(block)


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return html.escape(visible(text))


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{_text(text)}</{tag}>" for text in texts)


def _table(table: Table) -> str:
    header, rows, numeric = grid(table)
    kinds = [' class="figure"' if figures else "" for figures in numeric]

    def line(tag: str, cells: list[str]) -> str:
        # Isolated, so that a right-to-left token does not reorder its neighbours.
        parts = (
            f"<{tag}{kind}><bdi>{html.escape(cell)}</bdi></{tag}>"
            for kind, cell in zip(kinds, cells, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    body = "\n".join(line("td", row) for row in rows)
    return (
        f'<div class="report-table" tabindex="0"><table><thead>{line("th", header)}</thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def _chart(chart: Chart) -> str:
    spec = orjson.loads(chart.draw().to_json())
    spec["layout"]["template"] = charts.TEMPLATE
    spec["config"] = charts.config(chart.title)
    title = _text(chart.title)
    return (
        f'<figure><figcaption>{title}</figcaption><div role="img" aria-label="{title}" '
        f'data-chart="{html.escape(orjson.dumps(spec).decode())}"></div></figure>'
    )


def _chart_scripts() -> tuple[str, str]:
    from plotly.offline import get_plotlyjs

    return get_plotlyjs(), asset("charts.js")


def _script_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"

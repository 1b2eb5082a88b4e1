import csv
import gzip
import json
import re

import pyarrow.parquet as pq
import pytest

from tests.browser.sharing_steps import download

UPLOADER = "Data set or request log"
# Published with the data: Llama 3's tokens on all the English, and on all the Hindi.
ENGLISH, HINDI = 25_792, 65_407


@pytest.fixture
def month(flores, tmp_path):
    """Short requests, and on lines 3 and 998 two that bring a whole book along."""
    texts = flores("eng_Latn")
    texts = [*texts[:2], " ".join(flores("hin_Deva")), *texts[2:-1], " ".join(texts), texts[-1]]
    records = [
        {"id": f"req-{line}", "body": {"messages": [{"role": "user", "content": text}]}}
        for line, text in enumerate(texts, 1)
    ]
    path = tmp_path / "march.jsonl.gz"
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return path


def test_walk_which_requests_overflow_and_what_the_month_costs(visit, month, screen):
    app = visit(**screen).open("/corpus")
    assert "300 documents take" in app.text()
    app.upload(UPLOADER, month).choose("Window", "8K")
    answer = re.search(
        r"999 requests take about ([\d,]+) tokens with GPT-4o, which is \$([\d.]+) on gpt-4o "
        r"for the input alone; 2 overflow the window of 8,192",
        app.text(),
    )
    tokens = int(answer[1].replace(",", ""))
    # The published totals, and four tokens of framing a request; joining lines shifts a few.
    assert tokens == pytest.approx(2 * 25_536 + 40_277 + 4 * 999, rel=0.02)
    assert float(answer[2]) == pytest.approx(tokens * 2.5 / 1e6, abs=0.001)
    assert re.search(r"line 3\s+req-3\s.*line 998\s+req-998\s", app.text(), re.DOTALL)

    each = download(app, "Each document (CSV)").read_text("utf-8-sig")
    rows = list(csv.DictReader(each.splitlines()))
    assert sum(int(row["tokens_o200k_base"]) for row in rows) == tokens
    assert [row["id"] for row in rows if int(row["tokens_llama3"]) > 8192] == ["req-3", "req-998"]
    assert app.page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    assert not app.outside_requests


def test_a_mixed_log_is_priced_on_its_own_models(app, tmp_path):
    # 996 tokens and 4 of framing, at $0.15 and $2.50 a million.
    messages = [{"role": "user", "content": " a" * 996}]
    models = ["gpt-4o-mini-2024-07-18"] * 100 + ["gpt-4o"] * 10 + ["claude-sonnet-4-5"]
    path = tmp_path / "mixed.jsonl"
    path.write_text("\n".join(json.dumps({"model": m, "messages": messages}) for m in models))
    text = app.open("/corpus").upload(UPLOADER, path).text()
    assert "the cost is $0.04 for the input alone, not counting 1 request of unknown" in text


def test_the_page_asks_for_encoding_and_field_and_groups(app, flores, tmp_path):
    path = tmp_path / "pairs.csv"
    with path.open("w", encoding="gb18030", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows([["Our sentences"], [], ["lang", "title", "sentence"]])
        for code in ("eng_Latn", "hin_Deva"):
            writer.writerows([code, "标题", line] for line in flores(code))
        writer.writerow(["eng_Latn", "a", "b", "one cell too many"])
    app.open("/corpus").upload(UPLOADER, path)
    assert "give its encoding" in app.text()
    app.choose("Encoding", "gb18030")
    assert "Which field of pairs.csv holds the text?" in app.text()
    app.choose("Text field", "sentence")
    assert "pairs.csv, line 1998" in app.text()
    app.click("Skip bad records").choose("Group by", "lang")
    assert "Skipped 1 bad record" in app.text()
    assert re.search(rf"hin_Deva\s+Llama 3\s+997\s+{HINDI:,}", app.text())
    each = pq.read_table(download(app, "Each document (Parquet)"))
    assert sum(each["tokens_llama3"].to_pylist()) == ENGLISH + HINDI
    saved = json.loads(download(app, "Token frequencies").read_text())
    assert sum(saved["tables"][1]["counts"]) == ENGLISH + HINDI

import csv
import gzip
import json
import re

import pyarrow.parquet as pq
import pytest

from tests.browser.sharing_steps import download, share
from tokcore.sharing.links import read_link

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
    assert re.search(r"requests cost \$[\d.]+ as billed", app.text())
    assert "a date or time in the system prompt" in app.text()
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


def test_a_mixed_log_is_priced_and_its_prompts_are_quoted_only_on_request(app, tmp_path):
    def record(model, second):
        system = {"role": "system", "content": f"code 86753 at 10:00:{second}" + " a" * 2000}
        usage = {"prompt_tokens": 2000, "completion_tokens": 0}
        return {"model": model, "messages": [system], "usage": usage}

    # At $0.15 and $2.50 a million.
    models = ["gpt-4o-mini-2024-07-18"] * 50 + ["gpt-4o"] * 5 + ["house-model"]
    path = tmp_path / "mixed.jsonl"
    path.write_text("\n".join(json.dumps(record(model, n)) for n, model in enumerate(models)))
    text = app.open("/corpus").upload(UPLOADER, path).text()
    assert "56 requests cost $0.04 as billed, not counting 1 of unknown cost" in text
    assert "86753 at" not in text + str(read_link(share(app)).state)
    assert "86753 at" in app.click("Show the text where the requests differ").text()
    assert "86753 at" in str(read_link(share(app)).state)


def test_a_typed_field_enters_a_list_and_joins_others(app, tmp_path):
    record = {"title": "One", "parts": [{"body": "two"}, {"body": "three"}], "note": "four"}
    (path := tmp_path / "parts.jsonl").write_text("\n".join([json.dumps(record)] * 2))
    app.open("/corpus").upload(UPLOADER, path).choose("Text field", "title+parts[].body+note")
    assert "2 documents of 36 characters" in app.text()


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

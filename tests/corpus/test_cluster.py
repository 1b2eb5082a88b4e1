import gzip
import json
import os
import signal
import socket
import threading
from functools import partial

import pytest

pytest.importorskip("distributed", reason="needs the dask extra")

from distributed import Client, LocalCluster

from tokcore import TokcoreError, count_corpus
from tokcore.corpus import cluster as on_cluster
from tokcore.documents import open_corpus, parts


def local_cluster(folder, **settings):
    settings |= {"host": "127.0.0.1", "dashboard_address": None, "local_directory": folder}
    return LocalCluster(n_workers=2, threads_per_worker=1, **settings)


def records(count):
    return [json.dumps({"text": f"Zeile {n} über {n * n}", "lang": n % 3}) for n in range(count)]


def test_a_worker_killed_midway_changes_nothing(tokenizer, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 5000)
    path = tmp_path / "one-file.jsonl"
    path.write_text("\n".join(records(3000)))
    options = {"tokenizers": [tokenizer("llama3")], "by": "lang"}
    expected = count_corpus(path, export=tmp_path / "here.csv", **options)

    with local_cluster(tmp_path) as cluster, Client(cluster) as client:
        workers, finished = client.run(os.getpid), {}

        def kill_a_worker(fraction, message):
            if fraction > 0.4 and not finished:
                finished.update(client.run(lambda dask_worker: dask_worker.state.executed_count))
                os.kill(workers[max(finished, key=finished.get)], signal.SIGKILL)

        report = count_corpus(
            path,
            scheduler=cluster.scheduler_address,
            export=tmp_path / "there.csv",
            progress=kill_a_worker,
            **options,
        )
        assert max(finished, key=finished.get) not in client.nthreads()

    assert min(finished.values()) > 0, "both workers had parts of the one file"
    assert report == expected
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("dask"), processes=False, protocol="tcp") as cluster:
        yield cluster.scheduler_address


GOOD = "\n".join(records(120)).encode() + b"\n"
FILES = {
    "marked.jsonl": b"\xef\xbb\xbf" + GOOD.replace(b"\n", b"\r\n") + b"\n" * 4000 + GOOD,
    "bad.jsonl": GOOD + b"{oops\n" * 900 + b'{"text": "\xff"}\n' + GOOD,
    "lines.txt": "\ufeffeins\rzwei\r\n\n\ufeffdrei\u2028vier\n".encode() * 300,
    "guessed.jsonl": GOOD.replace(b'"text"', b'"satz"'),
    "priced.jsonl": GOOD.replace(b'"text"', b'"model": "llama-3.1-8b-instant", "text"'),
    "log.jsonl": b'{"model": "gpt-4o", "messages": [{"role": "user", "content": "Hi"}], '
    b'"usage": {"prompt_tokens": 9}}\n' * 50,
    "packed.jsonl.gz": gzip.compress(GOOD * 9, 0),
}


@pytest.mark.parametrize("name", FILES)
def test_a_cluster_gives_the_local_report(tokenizer, address, tmp_path, monkeypatch, name):
    monkeypatch.setattr(parts, "PART_BYTES", 2000)
    (path := tmp_path / name).write_bytes(FILES[name])
    is_cut = parts.file_parts(open_corpus(path, skip_bad=True), None) is not None
    assert is_cut == (name not in ("guessed.jsonl", "log.jsonl", "packed.jsonl.gz"))
    count = partial(count_corpus, path, tokenizer("llama3"), skip_bad=True)
    assert count(scheduler=address, export=tmp_path / "a.csv") == count(export=tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


def test_parts_are_sent_to_workers_that_lack_the_file(tokenizer, address, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 2000)
    (path := tmp_path / "texts.jsonl").write_bytes(GOOD * 3)
    read = parts.FilePart.stored_bytes
    monkeypatch.setattr(
        parts.FilePart,
        "stored_bytes",
        lambda part: read(part) if threading.current_thread() is threading.main_thread() else None,
    )
    count = partial(count_corpus, path, tokenizer("llama3"))
    assert count(scheduler=address) == count()


@pytest.mark.parametrize("bad", [b"{oops\n", b'{"text": "\xff"}\n'])
def test_a_worker_names_the_line_of_a_bad_record(tokenizer, address, tmp_path, monkeypatch, bad):
    monkeypatch.setattr(parts, "PART_BYTES", 50_000)
    (path := tmp_path / "texts.jsonl").write_bytes(GOOD * 50 + bad)
    with pytest.raises(TokcoreError, match=r"texts\.jsonl, line 6001\b"):
        count_corpus(path, tokenizer("llama3"), scheduler=address)


@pytest.mark.parametrize("mistyped", ["foo://x", "tcp://127.0.0.1", ""])
def test_a_mistyped_address_is_refused(tokenizer, mistyped):
    with pytest.raises(TokcoreError, match="not a scheduler's address"):
        count_corpus(__file__, tokenizer("llama3"), scheduler=mistyped)


def test_a_scheduler_that_is_not_there_is_named(tokenizer, monkeypatch):
    monkeypatch.setattr(on_cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(TokcoreError, match=f"{address} cannot be reached"):
            count_corpus(__file__, tokenizer("llama3"), scheduler=address)

import json
import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster

from tokcore import TokcoreError, count_corpus
from tokcore.corpus import cluster as on_cluster
from tokcore.documents import reader


def test_a_worker_killed_midway_changes_nothing(tokenizer, flores, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "SHARD_CHARACTERS", 10_000)
    path = tmp_path / "one-file.jsonl"
    codes = ("eng_Latn", "deu_Latn", "shn_Mymr")
    records = [{"text": text, "lang": code} for code in codes for text in flores(code)]
    path.write_text("\n".join(map(json.dumps, records)))
    options = {"tokenizers": [tokenizer("google-bert/bert-base-uncased")], "by": "lang"}
    expected = count_corpus(path, export=tmp_path / "here.csv", **options)

    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):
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

    assert min(finished.values()) > 0, "both workers had shards of the one file"
    assert report == expected
    assert report.counts[0].tokens == 25_679 + 49_893 + 12_902
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()


@pytest.mark.parametrize("address", ["foo://x", "tcp://127.0.0.1", ""])
def test_a_mistyped_address_is_refused(tokenizer, address):
    with pytest.raises(TokcoreError, match="not a scheduler's address"):
        count_corpus(__file__, tokenizer("llama3"), scheduler=address)


def test_a_scheduler_that_is_not_there_is_named(tokenizer, monkeypatch):
    monkeypatch.setattr(on_cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(TokcoreError, match=f"{address} cannot be reached"):
            count_corpus(__file__, tokenizer("llama3"), scheduler=address)

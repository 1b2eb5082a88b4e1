import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tokcore import TokcoreError
from tokcore.sharing.bundle import Bundle, digest_of
from tokcore.sharing.links import make_link, read_link
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.store import Store


def bundle(seed, size=100_000):
    data = random.Random(seed).randbytes(size)
    return Bundle(f"manifest {seed}".encode(), {digest_of(data): data})


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def test_a_text_shared_with_ten_settings_is_kept_once(store):
    text = random.Random(0).randbytes(200_000).hex()
    urls = [make_link(Snapshot("analyze", {"text": text, "n": n}), "").url for n in range(10)]
    assert store.used_bytes() < len(text)
    assert [read_link(url).state for url in urls] == [{"text": text, "n": n} for n in range(10)]


def test_deleting_wipes_a_file_once_no_share_uses_it(store):
    shared = bundle(1)
    sample = next(iter(shared.files.values()))[50_000:50_032]
    first, second = store.add("analyze", shared), store.add("analyze", shared)
    store.add("analyze", bundle(2))
    store.delete(*first)
    assert store.get(second[0]).manifest == shared.manifest
    assert sample in store.path.read_bytes()
    store.delete(*second)
    assert sample not in store.path.read_bytes()
    assert store.used_bytes() < 200_000
    assert list(store.path.parent.iterdir()) == [store.path]


def test_the_file_is_private_and_holds_no_delete_key(store):
    _, key = store.add("analyze", bundle(1))
    assert store.path.stat().st_mode & 0o077 == 0
    assert key.encode() not in store.path.read_bytes()


def test_a_full_store_refuses_and_evicts_nothing(store):
    small = Store(store.path, limit_bytes=300_000)
    kept = [small.add("analyze", bundle(seed)) for seed in (1, 2)]
    with pytest.raises(TokcoreError, match="store is full"):
        small.add("analyze", bundle(3))
    assert [share.id for share in small.shares()] == [share_id for share_id, _ in kept]
    small.delete(*kept[0])
    assert small.holds(small.add("analyze", bundle(3))[0])


@pytest.mark.parametrize(("setting", "message"), [("0", "stores no shares"), ("2GB", "whole")])
def test_the_limit_comes_from_the_environment(store, monkeypatch, setting, message):
    monkeypatch.setenv("TOKCORE_STORE_MB", setting)
    with pytest.raises(TokcoreError, match=message):
        Store().add("analyze", bundle(1))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        ("UPDATE files SET deflated = x'789c030000000001'", "damaged"),
        ("UPDATE files SET deflated = x'00'", "damaged"),
        ("DELETE FROM files", "damaged"),
        ("PRAGMA user_version = 99", "newer tokcore"),
    ],
)
def test_a_harmed_store_gives_a_message(store, harm, message):
    share_id, _ = store.add("analyze", bundle(1))
    sql(store.path, harm)
    with pytest.raises(TokcoreError, match=message):
        store.get(share_id)


def test_a_file_that_is_no_store_is_left_alone(store):
    store.path.parent.mkdir()
    store.path.write_bytes(b"notes" * 1000)
    with pytest.raises(TokcoreError, match="damaged"):
        store.add("analyze", bundle(1))
    assert store.path.read_bytes() == b"notes" * 1000


SHARER = """
import os, random, threading
from tokcore.sharing.links import make_link
from tokcore.sharing.snapshot import Snapshot

def share(n):
    text = random.Random(n).randbytes(100_000).hex()
    os.write(1, f"{n} {make_link(Snapshot('analyze', {'text': text}), '').url}\\n".encode())

for n in range(100):
    threading.Thread(target=share, args=[n]).start()
"""


@pytest.mark.parametrize("kill_after", [1, 30, 70])
def test_a_kill_during_100_shares_loses_no_link_that_was_given(store, kill_after):
    sharer = subprocess.Popen([sys.executable, "-c", SHARER], stdout=subprocess.PIPE, text=True)
    with sharer:
        lines = [sharer.stdout.readline() for _ in range(kill_after)]
        sharer.kill()
        lines += sharer.stdout.readlines()
    for n, url in map(str.split, lines):
        assert read_link(url).state["text"] == random.Random(int(n)).randbytes(100_000).hex()
    assert sql(store.path, "PRAGMA integrity_check") == [("ok",)]
    assert store.holds(store.add("analyze", bundle(1))[0])


def test_the_operator_lists_backs_up_and_deletes(store, cli, tmp_path, uploaded):
    assert json.loads(cli("shares", "list", "--json").stdout)["shares"] == []
    assert "no share store" in cli("shares", "backup", tmp_path / "none").stderr
    urls = [make_link(Snapshot("edit", {"n": n}, {"t": uploaded}), "").url for n in range(2)]
    ids = [url[-32:] for url in urls]
    assert [
        row["id"] for row in json.loads(cli("shares", "list", "--json").stdout)["shares"]
    ] == ids
    assert ids[1] in cli("shares", "list").stdout

    backup = tmp_path / "backups" / "shares.sqlite3"
    assert cli("shares", "backup", backup).exit_code == 0
    assert list(backup.parent.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o077 == 0
    assert cli("shares", "backup", backup).exit_code == 2

    assert cli("shares", "delete", ids[0], "0" * 32).exit_code == 2
    assert len(store.shares()) == 2
    assert cli("shares", "delete", ids[0], urls[1]).exit_code == 0
    assert store.shares() == []
    backup.replace(store.path)
    assert [read_link(url).state for url in urls] == [{"n": 0}, {"n": 1}]

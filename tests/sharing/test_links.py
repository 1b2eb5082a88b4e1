import json
import random
import re
import string
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore import TokcoreError
from tokcore.sharing import inline, versions
from tokcore.sharing.bundle import Bundle, digest_of, pack
from tokcore.sharing.links import (
    MAX_LINK_LENGTH,
    delete_link,
    make_link,
    read_link,
    share_to_delete,
)
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.summary import content_items

BASE = "https://tools.example.com/tokcore"
SMALL = Snapshot("compare", {"text": "Grüße, 世界\r\n", "examples": 10})

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=10,
)


def noise(length):
    return "".join(random.Random(length).choices(string.ascii_letters, k=length))


def forged(**changes):
    """A link with a right checksum, as anyone can make."""
    manifest = json.loads(pack(SMALL).manifest) | changes
    return "z1." + inline.encode(Bundle(json.dumps(manifest).encode(), {}))


def pinned(**pin):
    return forged(tokenizers={"t": {"name": "t", "digest": "0" * 64, "options": {}} | pin})


@given(st.dictionaries(st.text(), values, max_size=5), st.lists(st.binary(), max_size=3))
def test_any_state_comes_back(store, state, uploads):
    snapshot = Snapshot("edit", state, {}, {digest_of(data): data for data in uploads})
    assert read_link(make_link(snapshot, BASE).url) == snapshot


def test_half_a_surrogate_pair_comes_back(store):
    snapshot = Snapshot("analyze", {"text": "a\ud83d"})
    assert read_link(make_link(snapshot, BASE).url) == snapshot


def test_a_small_public_state_leaves_nothing_on_the_server(store, tokenizer):
    llama = tokenizer("llama3")
    link = make_link(Snapshot("analyze", {"text": "hi"}, {"llama3": llama}), BASE + "/")
    assert link.url.startswith(f"{BASE}/?s=z1.")
    assert link.delete_url is None
    assert read_link(link.url).tokenizers["llama3"].digest == llama.digest
    assert not store.path.parent.exists()


def test_links_pass_to_the_store_before_they_get_too_long(store):
    kinds = set()
    for length in range(7000, 9000, 100):
        snapshot = Snapshot("compare", {"text": noise(length)})
        url = make_link(snapshot, BASE).url
        assert len(url) <= MAX_LINK_LENGTH
        assert read_link(url) == snapshot
        kinds.add(url.partition("?s=")[2][:2])
    assert kinds == {"z1", "s1"}


def test_an_uploaded_tokenizer_is_stored_with_its_options(store, uploaded):
    link = make_link(Snapshot("inspect", {}, {"mine": uploaded}), BASE)
    assert re.fullmatch(rf"{BASE}/inspect\?s=s1\.[0-9a-f]{{32}}", link.url)
    opened = read_link(link.url).tokenizers["mine"]
    assert (opened.name, opened.encode("The cats")) == ("mine", [8, 6, 7])


def test_a_hub_tokenizer_is_pinned_to_its_commit(tokenizer):
    gpt2 = tokenizer("openai-community/gpt2")
    bundle = pack(Snapshot("inspect", {}, {"g": gpt2}))
    assert re.fullmatch("[0-9a-f]{40}", json.loads(bundle.manifest)["tokenizers"]["g"]["revision"])
    assert read_link("z1." + inline.encode(bundle)).tokenizers["g"].encode("Hello") == [15496]


def test_only_the_delete_link_deletes(store, uploaded):
    link = make_link(Snapshot("inspect", {}, {"mine": uploaded}), BASE)
    for wrong in (link.url, link.delete_url[:-32] + "0" * 32):
        with pytest.raises(TokcoreError, match="altered"):
            delete_link(wrong)
    assert read_link(link.url).page == "inspect"
    share, manifest = share_to_delete(link.delete_url)
    assert link.url.endswith(share.id) and link.delete_url.startswith(link.url.partition("?")[0])
    assert content_items(manifest) == content_items(read_link(link.url))
    with pytest.raises(TokcoreError, match="altered"):
        share_to_delete(link.delete_url[:-32] + "0" * 32)
    delete_link(link.delete_url)
    with pytest.raises(TokcoreError, match="deleted"):
        read_link(link.url)


def test_no_stored_link_is_promised_on_community_cloud(store):
    assert make_link(SMALL, "https://team.streamlit.app").delete_url is None
    with pytest.raises(TokcoreError, match="would not last"):
        make_link(Snapshot("analyze", {"text": noise(20_000)}), "https://team.streamlit.app")
    assert not store.path.exists()


def test_a_link_survives_mail():
    url = make_link(SMALL, BASE).url
    assert read_link(f"<{url[:70]}\r\n {url[70:]}&utm_source=mail>.") == SMALL


@pytest.mark.parametrize("length", [10, 20_000])
def test_every_cut_and_every_changed_character_is_refused(store, length):
    code = make_link(Snapshot("analyze", {"text": noise(length)}), BASE).url.partition("?s=")[2]
    for at, character in enumerate(code):
        for broken in (code[:at], code[:at] + "ab"[character == "a"] + code[at + 1 :]):
            with pytest.raises(TokcoreError, match="altered"):
                read_link(broken)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("z1." + "A" * 100_000, "too long"),
        ("z2.abc", "newer tokcore"),
        (forged(version=99), "newer tokcore"),
        ("s1." + "0" * 32, "does not know this link"),
        ("z1." + inline.seal(zlib.compress(bytes(5_000_000), 9)), "altered"),
        ("z1." + inline.encode(Bundle(b"[" * 100_000, {})), "altered"),
        (pinned(origin="llama3"), "not the one that was shared"),
        (pinned(origin="llama3", options={"revision": "x"}), "not an option"),
        (pinned(files={"vocab.txt": "0" * 64}), "altered"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_say_why(store, link, message):
    with pytest.raises(TokcoreError, match=message):
        read_link(link)


def test_a_link_cannot_name_a_path_or_an_address(store, uploaded, tmp_path, monkeypatch):
    folder = tmp_path / "secret"
    uploaded.save(folder)
    monkeypatch.chdir(tmp_path)
    for origin in (str(folder), "secret", "../secret", folder.as_uri(), "http://127.0.0.1:0/a/b"):
        with pytest.raises(TokcoreError, match="not a known tokenizer"):
            read_link(pinned(origin=origin))


def test_an_older_manifest_goes_through_each_upgrade(monkeypatch):
    old = make_link(SMALL, BASE).url

    def rename(manifest):
        manifest["state"]["shown"] = manifest["state"].pop("examples")

    monkeypatch.setattr(versions, "UPGRADES", [*versions.UPGRADES, rename])
    upgraded = read_link(old)
    assert upgraded.state == {"text": SMALL.state["text"], "shown": 10}
    assert read_link(make_link(upgraded, BASE).url) == upgraded


@given(st.sampled_from(["", "z1.", "s1.", "d1.", "?s=z1.", "http://[?s="]), st.text())
def test_fuzzed_text_is_refused(store, start, rest):
    with pytest.raises(TokcoreError):
        read_link(start + rest)


@given(st.binary(), st.booleans())
def test_fuzzed_bytes_behind_a_right_checksum_are_refused(data, deflate):
    with pytest.raises(TokcoreError):
        read_link("z1." + inline.seal(zlib.compress(data) if deflate else data))


@given(st.sampled_from(sorted(json.loads(pack(SMALL).manifest))), values)
def test_a_fuzzed_manifest_opens_or_is_refused(field, value):
    with suppress(TokcoreError):
        opened = read_link(forged(**{field: value}))
        assert (type(opened.page), type(opened.state)) == (str, dict)


@given(st.sampled_from(["name", "digest", "options", "files", "revision"]), values)
def test_a_fuzzed_pin_is_refused(field, value):
    with pytest.raises(TokcoreError):
        read_link(pinned(**{field: value}))

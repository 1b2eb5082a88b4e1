import pytest
from huggingface_hub import constants, hf_hub_download

from tests.catalog.conftest import COMMIT
from tokcore import TokcoreError, load
from tokcore.catalog import hub_cache, load_public
from tokcore.catalog.loading import notes_to_show
from tokcore.errors import UnreachableError
from tokcore.formats import limits

VOCAB = b"[UNK]\ncat\ndog\n"
FILE = f"/me/model/resolve/{COMMIT}/vocab.txt"
PAGE = b"<!DOCTYPE html><html>Sign in to this network</html>"


@pytest.mark.parametrize(
    "source",
    [
        "me/model",
        f"me/model@{COMMIT}",
        "https://huggingface.co/me/model",
        "huggingface.co/me/model/tree/main",
        "https://huggingface.co/me/model/blob/main/vocab.txt?download=true",
    ],
)
def test_hub_addresses_fetch_no_weights_or_code(site, source):
    others = {"model.safetensors": b"", "tokenization_x.py": b"", "README.md": b""}
    site.publish("me/model", {"vocab.txt": VOCAB, "chat_template.jinja": b"A"} | others)
    loaded = load(source)
    assert (loaded.encode("dog"), loaded.source.origin.revision) == ([2], COMMIT)
    assert loaded.chat_templates == {"default": "A"}
    assert not any(name in path for path, _ in site.requests for name in others)


def test_a_moved_branch_is_followed_and_the_cache_serves_when_the_hub_is_down(site, monkeypatch):
    monkeypatch.setattr(hub_cache, "FRESH_SECONDS", 0)
    site.publish("me/model", {"vocab.txt": VOCAB})
    load("me/model")
    site.publish("me/model", {"vocab.txt": b"[UNK]\ndog\n"}, "b" * 40)
    assert load("me/model").encode("dog") == [1]
    site.routes["/api/models/me/model"] = 503, {}, b""
    assert load("me/model").encode("dog") == [1]
    assert load_public("me/model", COMMIT).encode("dog") == [2]


def test_visitors_never_get_the_operators_token_or_what_it_fetched(site, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    refusal = 401, {"X-Error-Code": "GatedRepo"}, b""
    site.publish(
        "me/gated", {"vocab.txt": VOCAB}, guard=lambda ok: lambda t, _: ok if t else refusal
    )
    assert load("me/gated").vocab_size == 3
    site.requests.clear()
    with pytest.raises(TokcoreError, match="is gated"):
        load_public("me/gated")
    assert {token for _, token in site.requests} == {None}


def test_visitors_cannot_name_paths_or_other_sites(site, tmp_path, monkeypatch):
    (tmp_path / "me" / "model").mkdir(parents=True)
    (tmp_path / "me" / "model" / "vocab.txt").write_bytes(VOCAB)
    monkeypatch.chdir(tmp_path)
    for name in (str(tmp_path / "me/model"), "./me/model", "http://127.0.0.1:0/a/b", "a/b@../../c"):
        with pytest.raises(TokcoreError, match="not a known tokenizer"):
            load_public(name)
    assert site.requests == []
    with pytest.raises(TokcoreError, match="not found on the Hub"):
        load_public("me/model")


def test_the_cache_drops_what_was_least_recently_used(site, monkeypatch):
    monkeypatch.setattr(hub_cache, "MAX_BYTES", 3 * (4096 + len(VOCAB)))
    for number in range(4):
        site.publish(f"me/model{number}", {"vocab.txt": VOCAB})
    for number in (0, 1, 2, 0, 3):
        load(f"me/model{number}")
    kept = hub_cache.HubCache(private=False).folder.glob("models--*")
    assert sorted(path.name[-1] for path in kept) == ["0", "2", "3"]


@pytest.mark.parametrize(
    ("body", "methods"), [(PAGE, ["GET"]), (PAGE, ["HEAD", "GET"]), (VOCAB[:10], ["GET"])]
)
def test_a_bad_body_with_status_200_is_not_cached(site, body, methods):
    site.publish("me/model", {"vocab.txt": VOCAB})
    good = site.routes[FILE]
    site.routes[FILE] = lambda _, method: (*good[:2], body) if method in methods else good
    with pytest.raises(TokcoreError, match=r"could not be downloaded|web page"):
        load("me/model")
    site.routes[FILE] = good
    assert load("me/model").encode("dog") == [2]


def test_a_cached_file_that_was_cut_is_downloaded_again(site):
    site.publish("me/model", {"vocab.txt": VOCAB})
    load("me/model")
    (cached,) = hub_cache.HubCache(private=False).folder.rglob("vocab.txt")
    cached.write_bytes(VOCAB[:10])
    assert load("me/model").encode("dog") == [2]


def test_a_download_that_stops_halfway_leaves_no_partial_tokenizer(site):
    files = {"vocab.txt": VOCAB, "tokenizer_config.json": b'{"do_lower_case": false}'}
    site.publish("me/model", files)
    config = FILE.replace("vocab.txt", "tokenizer_config.json")
    good = site.routes[config]
    site.routes[config] = lambda _, method: good if method == "HEAD" else (500, {}, b"")
    for _ in range(2):
        with pytest.raises(UnreachableError):
            load("me/model")
    site.routes[config] = good
    assert load("me/model").encode("Dog") == [0]


def test_a_bad_option_does_not_cost_the_cached_copy(site):
    site.publish("me/model", {"vocab.txt": VOCAB})
    load("me/model")
    site.routes.clear()
    with pytest.raises(TokcoreError, match="true or false"):
        load("me/model?lowercase=maybe")
    assert load("me/model").vocab_size == 3


@pytest.mark.parametrize("limited", ["/api/models/me/model", FILE])
def test_a_rate_limit_falls_back_to_the_token_except_for_visitors(site, monkeypatch, limited):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    site.publish("me/model", {"vocab.txt": VOCAB})
    good = site.routes[limited]
    site.routes[limited] = lambda token, _: good if token else (429, {}, b"")
    with pytest.raises(UnreachableError, match="limiting requests"):
        load_public("me/model")
    assert {token for _, token in site.requests} == {None}
    assert load("me/model").vocab_size == 3


@pytest.mark.parametrize("source", ["me/model", f"me/model@{COMMIT}"])
def test_offline_the_users_own_cache_serves_them_but_not_visitors(site, monkeypatch, source):
    site.publish("me/model", {"vocab.txt": VOCAB})
    site.routes["/me/model/resolve/main/vocab.txt"] = site.routes[FILE]
    hf_hub_download("me/model", "vocab.txt")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    site.requests.clear()
    assert load(source).source.origin.revision == COMMIT
    with pytest.raises(UnreachableError):
        load_public(source)
    assert site.requests == []


def test_what_was_fetched_serves_visitors_offline_also_by_commit(site, monkeypatch, cli):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    monkeypatch.setattr(hub_cache, "FRESH_SECONDS", 0)
    site.publish("me/model", {"vocab.txt": VOCAB})
    assert cli("fetch", "me/model").stderr == ""
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert load_public("me/model").digest == load_public("me/model", COMMIT).digest


def test_an_id_without_an_owner_follows_the_hubs_redirects(site):
    old, new = "distilbert-base-uncased", "distilbert/distilbert-base-uncased"
    site.publish(new, {"vocab.txt": VOCAB})
    for path in list(site.routes):
        site.routes[path.replace(new, old)] = 307, {"Location": path}, b""
    assert load(old).encode("dog") == load_public(old, COMMIT).encode("dog") == [2]


def test_a_file_over_the_limit_is_refused_before_its_download(site):
    large = (200, {"Content-Length": limits.MAX_FILE_BYTES + 1}, b"")
    methods = []
    site.publish("me/model", {"vocab.txt": VOCAB})
    site.routes[FILE] = lambda _, method: methods.append(method) or large
    with pytest.raises(TokcoreError, match="over the limit"):
        load_public("me/model")
    assert methods == ["HEAD"]


def test_of_a_gguf_only_the_metadata_is_cached(site, shared_data):
    path = min((shared_data / "gguf").glob("*llama-spm*.gguf"))
    site.publish("me/model", {"model-q4.gguf": path.read_bytes() + bytes(2**22)})
    assert load("me/model").encode("Hello world") == load(path).encode("Hello world")
    (cached,) = hub_cache.HubCache(private=False).folder.rglob("*.gguf")
    assert cached.stat().st_size <= path.stat().st_size
    site.routes.clear()
    assert load("me/model").digest == load(path).digest


def test_a_makers_gated_repository_gives_its_family_with_a_note(site):
    name = "meta-llama/Llama-3.1-8B-Instruct"
    site.routes[f"/api/models/{name}"] = 401, {"X-Error-Code": "GatedRepo"}, b""
    loaded = load(name)
    assert (loaded.name, loaded.digest) == (name, load("llama3").digest)
    assert "the built-in llama3 is used" in notes_to_show(loaded)[0]
    for other in (f"{name}@v2", f"{name}:original", "someone/Llama-3.1-8B-Korean"):
        with pytest.raises(TokcoreError, match=r"gated|not found"):
            load(other)

import base64
import json

from tokcore import load
from tokcore.sharing.bundle import Bundle, Snapshot, pack, unpack
from tokcore.tokenizer import SourceFiles


def test_only_a_link_that_relied_on_a_guessed_pattern_gets_it():
    (llama3,) = load("llama3").source.files.values()
    data = llama3 + base64.b64encode(b"zzqqzz") + b" 128000\n"
    bundle = pack(Snapshot("analyze", {}, {"mine": load(SourceFiles("mine", {"ranks": data}))}, {}))
    assert not unpack(bundle).tokenizers["mine"].can_split

    released = json.loads(bundle.manifest)
    del released["tokenizers"]["mine"]["splits"]
    opened = unpack(Bundle(json.dumps(released).encode(), bundle.files)).tokenizers["mine"]
    assert opened.encode("In 2026, hello") == load("llama3").encode("In 2026, hello")

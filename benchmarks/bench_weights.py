"""Trimming a model, against trimbed as whole processes; and finding under-trained tokens."""

import json
import tempfile
from pathlib import Path

from huggingface_hub import snapshot_download

from benchmarks.harness import TOKCORE, Ratio, Timing, flores_lines, run_process
from benchmarks.peers import peer_python

MODELS = {
    "SmolLM2 135M": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "MiniLM": "sentence-transformers/all-MiniLM-L6-v2",
    "RoBERTa": "FacebookAI/roberta-base",
}
TARGET = 3


def run():
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        rows = (json.dumps({"text": line}) + "\n" for line in flores_lines("eng_Latn"))
        corpus.write_text("".join(rows))
        for name, repository in MODELS.items():
            yield _against_trimbed(name, _model_folder(repository), corpus)
    for name, repository in (("MiniLM", MODELS["MiniLM"]), ("GPT-2", "openai-community/gpt2")):
        model = _model_folder(repository)
        done = run_process([*TOKCORE, "inspect", model, "--weights", model])
        yield Timing("Inspect with weights", "command", name, done.seconds, done.peak_mb)


def _model_folder(repository):
    patterns = ["*.json", "*.txt", "model.safetensors"]
    return snapshot_download(repository, allow_patterns=patterns, ignore_patterns=["onnx/*"])


def _against_trimbed(name, model, corpus):
    """Both keep every token that the corpus uses. The peer's checks of its result are off."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        config = {
            "model": model,
            "output_dir": str(folder / "theirs"),
            "corpus": {"datasets": [{"path": "json", "data_files": str(corpus)}]},
            "selection": {"min_count": 1},
        }
        (folder / "config.yaml").write_text(json.dumps(config))
        trimbed = peer_python("trimbed-model").with_name("trimbed")
        options = ["--config", folder / "config.yaml", "--no-verify", "--no-verify-model"]
        theirs = run_process([trimbed, "trim", *options], env={"HF_HUB_OFFLINE": "1"})
        options = ["--corpus", corpus, "--trim", "--save-model", folder / "ours"]
        ours = run_process([*TOKCORE, "edit", "-t", model, *options])
        sizes = [
            json.loads((folder / side / "config.json").read_bytes())["vocab_size"]
            for side in ("ours", "theirs")
        ]
    peaks, note = (ours.peak_mb, theirs.peak_mb), "{:,} and {:,} rows".format(*sizes)
    return Ratio(f"Trim {name}", ours.seconds, "trimbed", theirs.seconds, TARGET, *peaks, note)

"""The tools that we measure against, each in an environment of its own."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ENVIRONMENTS = Path(__file__).parent / ".peers"


@dataclass(frozen=True)
class Peer:
    requirement: str
    python: str


PEERS = {
    "chunkers": Peer(
        "semchunk==4.1.1 semantic-text-splitter==0.33.1 tokenizers<0.24", sys.executable
    ),
    "trimbed": Peer("trimbed==0.0.4", ">=3.12,<3.14"),
    # Apart from the plain one, whose start PyTorch would slow.
    "trimbed-model": Peer("trimbed[model]==0.0.4", ">=3.12,<3.14"),
    "TokenizerChanger": Peer("TokenizerChanger==1.1.1", sys.executable),
}


def peer_python(name: str) -> Path:
    """The interpreter that has the peer `name`, which is installed at first use."""
    peer, folder = PEERS[name], ENVIRONMENTS / name
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    # Written last, so that an interrupted install is made again.
    receipt = folder / "installed.txt"
    if not receipt.exists() or receipt.read_text() != peer.requirement:
        _uv("venv", "--clear", "--no-project", "--python", peer.python, str(folder))
        # Without bytecode, the peer's first timed run would pay for compiling it.
        _uv(
            "pip",
            "install",
            "--compile-bytecode",
            "--python",
            str(python),
            *peer.requirement.split(),
        )
        receipt.write_text(peer.requirement)
    return python


def _uv(*arguments: str) -> None:
    uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
    if uv is None:
        raise SystemExit("The benchmarks install their peers with uv: `pip install uv`.")
    # pyenv's shims hide every version but the selected one.
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    path = os.pathsep.join([os.environ["PATH"], *map(str, sorted(pyenv.glob("versions/3.*/bin")))])
    subprocess.run([uv, "--quiet", *arguments], check=True, env={**os.environ, "PATH": path})

"""Fake corpora and projects, and the real commands that build them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from edentts.stages.corpus.sources import STARTER_SENTENCES
from edentts.stages.params import load_params

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT.parent / "shared" / "reference"
needs_reference = pytest.mark.skipif(not REFERENCE.exists(), reason="the reference values are not beside the checkout")
DEFAULTS = load_params(ROOT / "params.yaml")
TINY = DEFAULTS.presets["tiny"]
SENTENCES = [line for line in STARTER_SENTENCES.read_text().splitlines() if 25 < len(line) < 45]


def hum(hertz, seconds, rate=22050):
    """A voice-like tone: harmonics that fall off, with a little vibrato."""
    time = np.arange(int(seconds * rate)) / rate
    phase = 2 * np.pi * hertz * (time + 0.0005 * np.sin(2 * np.pi * 5 * time))
    return (0.3 * sum(np.sin(k * phase) / k for k in range(1, int(3500 / hertz)))).astype(np.float32)


def make_corpus(folder, clips=12, hertz=150):
    (folder / "wavs").mkdir(parents=True)
    for number, sentence in enumerate(SENTENCES[:clips]):
        soundfile.write(folder / "wavs" / f"clip{number}.wav", hum(hertz + number, len(sentence) / 20), 22050)
    (folder / "metadata.csv").write_text("".join(f"clip{n}|{text}\n" for n, text in enumerate(SENTENCES[:clips])))
    return folder


def environment(scripts=Path(sys.executable).parent):
    kept = {name: value for name, value in os.environ.items() if name != "MLFLOW_TRACKING_URI"}
    author = {f"GIT_{role}_{field}": "test" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
    # Builds are compared bit for bit, which holds only on a CPU.
    return kept | author | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": ""}


def run(*command, cwd, succeeds=True, env=None, stdin=""):
    result = subprocess.run(
        [str(word) for word in command], cwd=cwd, env=env or environment(), input=stdin, capture_output=True, text=True
    )
    output = result.stdout + result.stderr
    assert (result.returncode == 0) == succeeds, output
    assert "Traceback" not in output, output
    return output


def rebuilt(output):
    """The stages that ran, less the two that always look."""
    return set(re.findall(r"Running stage '(\w+)'", output)) - {"fingerprint", "publish"}


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

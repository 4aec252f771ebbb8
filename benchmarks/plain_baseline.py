"""The plain way to prepare a corpus: a process pool, `librosa.load`, and a mel file and a weight file for each clip.

Usage: python benchmarks/plain_baseline.py CORPUS OUTPUT, in a project
"""

import sys
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import librosa
import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from edentts.model.text.normalize import normalize
from edentts.model.text.tokens import tokenize
from edentts.stages.params import Params, load_params


def _prepare(corpus: Path, output: Path, params: Params, line: str) -> str:
    name, text = line.split("|")
    tokens, settings = tokenize(normalize(text, params.front_end), params.front_end), params.mel
    samples, _ = librosa.load(corpus / "wavs" / f"{name}.wav", sr=settings.sample_rate)
    mel = librosa.feature.melspectrogram(
        y=np.pad(samples, (settings.fft_size - settings.hop) // 2, "reflect"),
        sr=settings.sample_rate,
        n_fft=settings.fft_size,
        hop_length=settings.hop,
        center=False,
        power=1,
        n_mels=settings.bands,
        fmax=settings.max_hz,
    )
    np.save(output / f"{name}.mel.npy", np.log(np.maximum(mel, 1e-5)))
    distance = np.subtract.outer(np.linspace(0, 1, len(tokens)), np.linspace(0, 1, mel.shape[1]))
    np.save(output / f"{name}.weights.npy", np.exp(-(distance**2) / (2 * params.energy.g**2)).astype(np.float32))
    return f"{name}|{tokens}\n"


def main(corpus: Path, output: Path) -> None:
    lines = (corpus / "metadata.csv").read_text(encoding="utf-8").splitlines()
    # One thread for each worker: by default they would fight over the cores, which would flatter the comparison.
    with Pool(cpu_count(), threadpool_limits, (1,)) as pool:
        rows = pool.map(partial(_prepare, corpus, output, load_params()), lines, chunksize=64)
    (output / "tokens.csv").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

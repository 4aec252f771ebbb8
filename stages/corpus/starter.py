"""The starter corpus: synthetic speech that Piper renders from the project's own sentences."""

from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from edentts.model.audio.waveform import Audio
from edentts.model.files import replacing
from edentts.stages.corpus.layouts import PIPE_LISTING
from edentts.stages.corpus.piper_voice import download_piper, load_piper

# Each shard has its own seed, so the result depends on neither the number of cores nor an interruption.
SHARD = 50


def _render_shard(clips: list[tuple[Path, str]], piper: tuple[Path, Path], seed: int) -> int:
    if not clips[-1][0].exists():
        voice = load_piper(*piper, threads=1, seed=seed)
        for file, sentence in clips:
            samples = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(sentence)])
            Audio(samples, voice.config.sample_rate).save(file)
    return len(clips)


def render(sentences: list[str], folder: Path, seed: int) -> None:
    """In the LJ Speech layout. The listing comes last, and marks the corpus as whole."""
    clips = [(folder / "wavs" / f"{number:04}.wav", sentence) for number, sentence in enumerate(sentences, 1)]
    piper = download_piper()
    shards = [
        delayed(_render_shard)(clips[start : start + SHARD], piper, seed * len(clips) + start + 1)
        for start in range(0, len(clips), SHARD)
    ]
    with tqdm(desc="render synthetic speech", total=len(clips), unit=" clips") as bar:
        for rendered in Parallel(n_jobs=-1, return_as="generator_unordered")(shards):
            bar.update(rendered)
    with replacing(folder / PIPE_LISTING) as scratch:
        scratch.write_text("".join(f"{file.stem}|{sentence}\n" for file, sentence in clips), encoding="utf-8")

"""Writes a synthetic corpus in LJ Speech's layout and format: distinct clips of babble, and random sentences."""

import re
from pathlib import Path

import numpy as np
import soundfile

from edentts.stages.corpus.sources import STARTER_SENTENCES

RATE = 22050
LETTERS_A_SECOND = 15  # LJ Speech's pace
NUMBERED_SHARE = 0.1


def _syllable(random: np.random.Generator) -> np.ndarray:
    length = int(random.uniform(0.12, 0.3) * RATE)
    first, last = random.uniform(170, 250, 2)
    phase = np.cumsum(np.linspace(first, last, length)) * 2 * np.pi / RATE
    vowel = sum(random.uniform(0.2, 1) * np.sin(k * phase) / k for k in range(1, 30))
    return (4000 * np.hanning(length) ** 0.5 * vowel + random.normal(0, 100, length)).astype(np.int16)


def add_clips(folder: Path, numbers: range, mean_seconds: float) -> None:
    random = np.random.default_rng(numbers.start)
    syllables = [_syllable(random) for _ in range(500)]
    words = re.findall(r"[a-z]+", STARTER_SENTENCES.read_text(encoding="utf-8"))
    (folder / "wavs").mkdir(parents=True, exist_ok=True)
    with (folder / "metadata.csv").open("a", encoding="utf-8") as listing:
        for number in numbers:
            seconds = mean_seconds * random.uniform(0.5, 1.5)
            text = f"{random.integers(100)} " if seconds > 2 and random.random() < NUMBERED_SHARE else ""
            while len(text) < seconds * LETTERS_A_SECOND - 2:
                text += words[random.integers(len(words))] + " "
            babble = np.concatenate([syllables[each] for each in random.integers(500, size=int(seconds / 0.12) + 4)])
            start = random.integers(RATE // 4)
            soundfile.write(folder / "wavs" / f"{number}.wav", babble[start : start + int(seconds * RATE)], RATE)
            listing.write(f"{number}|{text.strip().capitalize()}.\n")

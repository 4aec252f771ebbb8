"""Audio in, a word out."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import soxr
import torch

from edentts.model.audio.mel import log_mel
from edentts.model.audio.recording import read_mono
from edentts.model.errors import InputError, require
from edentts.model.recognizer.clips import loudest_second
from edentts.model.recognizer.config import MEL
from edentts.model.recognizer.folder import RecognizerCard, best_in, read_card, read_network
from edentts.model.recognizer.network import CLIPS_AT_ONCE, CommandNetwork


class Recognition(NamedTuple):
    word: str | None  # None where it hears no speech
    confidence: float


def _mel(samples: np.ndarray) -> np.ndarray | None:
    second = loudest_second(samples)
    return log_mel(second, MEL) if second.any() else None


def _read(file: str | os.PathLike[str]) -> np.ndarray | InputError | None:
    try:
        return _mel(read_mono(Path(file), MEL.sample_rate))
    except InputError as error:
        return InputError(f"{file}: {error}")


class Recognizer:
    def __init__(self, card: RecognizerCard, network: CommandNetwork) -> None:
        self.name, self.words, self.network = str(card.variant), card.words, network

    @classmethod
    def load(cls, folder: str | os.PathLike[str] = "recognizers") -> Self:
        """One recognizer's folder, or a folder of them, of which the best is taken."""
        chosen = best_in(Path(folder))
        return cls(card := read_card(chosen), read_network(chosen, card))

    def recognize(self, file: str | os.PathLike[str]) -> Recognition:
        if isinstance(mel := _read(file), InputError):
            raise mel
        return self._decide([mel])[0]

    def recognize_many(self, files: Iterable[str | os.PathLike[str]]) -> Iterator[Recognition | InputError]:
        """In order, and several times as fast as one by one. An unreadable file gives its error, and stops nothing."""
        require(not isinstance(files, str), "give recognize_many a list of files, or use recognize for one")
        files = iter(files)
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            while read := list(pool.map(_read, itertools.islice(files, CLIPS_AT_ONCE))):
                decided = self._decide([None if isinstance(each, InputError) else each for each in read])
                yield from (a if isinstance(a, InputError) else b for a, b in zip(read, decided, strict=True))

    def recognize_samples(self, samples: np.ndarray, sample_rate: int) -> Recognition:
        samples = np.asarray(samples, np.float32)
        require(samples.ndim == 1 and bool(np.isfinite(samples).all()), "samples must be one channel of finite numbers")
        require(sample_rate >= 1000, f"sample_rate must be in hertz, not {sample_rate}")
        return self._decide([_mel(soxr.resample(samples, sample_rate, MEL.sample_rate))])[0]

    def _decide(self, mels: Sequence[np.ndarray | None]) -> list[Recognition]:
        results = [Recognition(None, 1.0)] * len(mels)
        if sounding := {place: mel for place, mel in enumerate(mels) if mel is not None}:
            best = self.network.hear(torch.from_numpy(np.stack(list(sounding.values())))).probabilities.max(1)
            for place, confidence, label in zip(sounding, best.values.tolist(), best.indices.tolist(), strict=True):
                results[place] = Recognition(self.network.words[label] or None, confidence)
        return results

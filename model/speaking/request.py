from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np


class Request(NamedTuple):
    tokens: Sequence[int]
    speaker: int
    scales: np.ndarray  # float32: multiplies each token's duration


class Engine(Protocol):
    def durations(self, request: Request) -> np.ndarray:
        """[N], in steps, before they are scaled."""

    def spectrogram(self, request: Request) -> np.ndarray: ...

    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> np.ndarray: ...

    def speak(self, requests: Iterable[Request]) -> Iterator[np.ndarray]:
        """In order. It may work a few requests ahead."""

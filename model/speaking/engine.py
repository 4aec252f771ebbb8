"""Picks what runs a voice."""

import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from edentts.model.errors import require
from edentts.model.voice_folder import VoiceCard


class Engine(Protocol):
    """`scales` multiplies each token's duration."""

    def durations(self, tokens: Sequence[int], speaker: int) -> np.ndarray: ...

    def spectrogram(self, tokens: Sequence[int], speaker: int, scales: np.ndarray) -> np.ndarray: ...

    def speak(self, tokens: Sequence[int], speaker: int, scales: np.ndarray) -> np.ndarray: ...

    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> np.ndarray: ...


def load_engine(card: VoiceCard, weights: bytes, device: str, threads: int | None, hifigan: str | None) -> Engine:
    require(bool(re.fullmatch(r"cpu|cuda(:\d+)?", device)), f"device must be cpu, cuda or cuda:N, not {device!r}")
    require(threads is None or threads > 0, f"threads must be 1 or more, not {threads}")
    import torch

    from edentts.model.speaking.models import load_models
    from edentts.model.speaking.torch_engine import TorchEngine
    from edentts.model.vocoder.hifigan_files import find_generator
    from edentts.model.vocoder.hifigan_weights import load_hifigan

    place = torch.device(device)
    require(device == "cpu" or (place.index or 0) < torch.cuda.device_count(), f"torch finds no {device}; use cpu")
    if threads:
        torch.set_num_threads(threads)
    acoustic, vocoder = load_models(card, weights)
    return TorchEngine(acoustic, vocoder if hifigan is None else load_hifigan(find_generator(hifigan), card.mel), place)

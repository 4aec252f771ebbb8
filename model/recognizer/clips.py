"""From audio to the second of it that a recognizer hears."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edentts.model.audio.mel import log_mel
from edentts.model.audio.recording import PEAK, read_mono
from edentts.model.audio.shards import Entry, Features
from edentts.model.errors import require
from edentts.model.recognizer.config import FRAMES, MEL

LENGTH = FRAMES * MEL.hop
REACH = 60 * MEL.hop  # of a word, to each side of its centre
LONGEST_CLICK = 7  # in frames


def _around_the_word(samples: np.ndarray) -> np.ndarray:
    """Differences leave out thumps and rumble, and a running median leaves out clicks."""
    levels = np.diff(samples, prepend=samples[0])[: len(samples) // MEL.hop * MEL.hop].reshape(-1, MEL.hop).std(1)
    lasting = np.median(sliding_window_view(np.pad(levels, LONGEST_CLICK), 2 * LONGEST_CLICK + 1), 1)
    centre = int(np.convolve(lasting, np.hanning(FRAMES) ** 2, "same").argmax()) * MEL.hop
    return samples[max(centre - REACH, 0) : centre + REACH]


def loudest_second(samples: np.ndarray) -> np.ndarray:
    """Centred on its sound and at full level, so that neither leading silence nor loudness matters."""
    if len(samples) < MEL.hop:
        return np.zeros(LENGTH, np.float32)
    if len(samples) > 2 * REACH:
        samples = _around_the_word(samples)
    padded = np.pad(samples - samples.mean(), (LENGTH // 2, LENGTH // 2 + -len(samples) % MEL.hop))
    levels = padded.reshape(-1, MEL.hop).std(1)
    start = np.convolve(levels, np.hanning(FRAMES) ** 2, "valid").argmax() * MEL.hop
    second = padded[start : start + LENGTH]
    return (second * (PEAK / max(float(np.abs(second).max()), 1e-9))).astype(np.float32)


def command_features(file: Path) -> tuple[Features, Entry]:
    samples = read_mono(file, MEL.sample_rate)
    require(bool(samples.any()), "it is empty or silent")
    second = loudest_second(samples)
    no_pitch = np.zeros(FRAMES, np.float32)
    return Features(second, log_mel(second, MEL), no_pitch), {"file_seconds": len(samples) / MEL.sample_rate}

"""From audio to the second of it that a recognizer hears."""

from pathlib import Path

import numpy as np

from edentts.model.audio.mel import log_mel
from edentts.model.audio.recording import PEAK, read_mono
from edentts.model.audio.shards import Entry, Features
from edentts.model.errors import require
from edentts.model.recognizer.config import FRAMES, MEL

LENGTH = FRAMES * MEL.hop


def loudest_second(samples: np.ndarray) -> np.ndarray:
    """Centred on its sound and at full level, so that neither leading silence nor loudness matters."""
    if len(samples) < MEL.hop:
        return np.zeros(LENGTH, np.float32)
    padded = np.pad(samples - samples.mean(), (LENGTH // 2, LENGTH // 2 + -len(samples) % MEL.hop))
    # Amplitudes, not powers, so that a click does not outweigh a word. The deviation leaves out rumble.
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

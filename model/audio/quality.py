"""What is measured of a recording while it is in memory, for the corpus report."""

from typing import NamedTuple

import numpy as np

from edentts.model.audio.config import MelConfig
from edentts.model.audio.mel import band_edges

FULL_SCALE_SHARE = 0.999
BANDWIDTH_DB = 60
EDGE_FRAMES = 10  # a clip that starts or stops abruptly has a click there, which fills every band
SKETCH_BINS = 16


class Quality(NamedTuple):
    file_seconds: float
    pauses_cut: int
    loudness_db: float  # the RMS level of the frames with sound in them, against full scale
    clipped_share: float
    bandwidth_hz: int
    sketch: str


def clipped_share(channels: np.ndarray, peak: float) -> float:
    """Of the samples in [L, C], those that begin a flat top. It finds clipping that was turned down afterwards too."""
    at_peak = np.flatnonzero(np.abs(channels.T) >= FULL_SCALE_SHARE * min(peak, 1))
    return int(np.count_nonzero(at_peak[2:] - at_peak[:-2] == 2)) / channels.size


def bandwidth(log_mel: np.ndarray, config: MelConfig) -> int:
    """The top of the highest mel band that ever has sound in it."""
    edge = min(EDGE_FRAMES, len(log_mel) // 4)
    levels = log_mel[edge : len(log_mel) - edge].max(axis=0)
    return round(band_edges(config)[2:][levels > levels.max() - BANDWIDTH_DB * np.log(10) / 20][-1])


def sketch(samples: np.ndarray, config: MelConfig) -> str:
    """A few low Fourier coefficients of the whole clip, as bytes in hexadecimal.

    Another format, rate or level hardly moves them, and neither does trimming a hop more. Another take scrambles them.
    """
    coefficients = np.fft.rfft(samples.reshape(-1, config.hop).sum(axis=0))[2 : 2 + SKETCH_BINS]
    evened = (coefficients / np.sqrt(np.abs(coefficients) + 1e-12)).view(np.float32)
    return np.rint(evened * 127 / (np.abs(evened).max() + 1e-12)).astype(np.int8).tobytes().hex()


def sketch_vectors(sketches: list[str]) -> np.ndarray:
    """[N, 2 × SKETCH_BINS] of unit length, so that a dot product near 1 means the same audio."""
    vectors = np.frombuffer(bytes.fromhex("".join(sketches)), np.int8).reshape(-1, 2 * SKETCH_BINS).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)

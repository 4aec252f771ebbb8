"""Cuts the silence from a clip's ends, and shortens its long pauses."""

import numpy as np

from edentts.model.audio.config import MelConfig, TrimConfig
from edentts.model.errors import require

MAX_PAUSE_SECONDS = 1.0
# Noise above the silence threshold could as well be soft speech, so it is never cut.
LULL_DB, MAX_LULL_SECONDS = 25, 2.5


def frame_power(samples: np.ndarray, mel: MelConfig) -> np.ndarray:
    """Mean power in a window around the start of each hop, as librosa's `rms` frames it, less any constant offset."""
    hops = np.zeros((len(samples) // mel.hop + 1, mel.hop), np.float32)
    np.subtract(samples, samples.mean(), out=hops.ravel()[: len(samples)])
    return np.convolve(np.vecdot(hops, hops), np.ones(4))[1 : len(hops) + 1] / mel.fft_size


def within(power: np.ndarray, decibels: float) -> np.ndarray:
    """The frames that are at most this far below the loudest."""
    return np.flatnonzero(power >= power.max() * 10 ** (-decibels / 10))


def spans_of_speech(power: np.ndarray, mel: MelConfig, trim: TrimConfig) -> np.ndarray:
    """[spans, 2]: the first and the past-the-end frame of each stretch to keep."""
    frames_a_second = mel.sample_rate / mel.hop
    loud, half = within(power, trim.silence_db), round(MAX_PAUSE_SECONDS * frames_a_second / 2)
    pauses = np.flatnonzero(np.diff(loud) > 2 * half + 1)
    starts, stops = np.append(loud[0], loud[pauses + 1] - half), np.append(loud[pauses] + 1 + half, loud[-1] + 1)
    kept = np.concatenate([power[start:stop] for start, stop in zip(starts, stops, strict=True)])
    lull = np.diff(within(kept, LULL_DB), prepend=0, append=len(kept)).max() / frames_a_second
    require(lull <= MAX_LULL_SECONDS, f"it has {lull:.0f} s of background noise or faint sound on end; cut that out")
    return np.stack([starts, stops], axis=1)

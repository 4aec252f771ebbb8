"""Pitch, in a range that each clip sets for itself."""

import numpy as np
import soxr

from edentts.model.audio.autocorrelation import RATE, WIDEST_HZ, track
from edentts.model.audio.config import MelConfig
from edentts.model.errors import require

ROUGH_STEP = 0.035


def rough_pitch(samples: np.ndarray, config: MelConfig) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sound that was analysed, and its voiced times and hertz. A clip that has these has a pitch."""
    sound = soxr.resample(np.asarray(samples, np.float32), config.sample_rate, RATE)
    times, hertz = track(sound, ROUGH_STEP, *WIDEST_HZ)
    require(len(times) > 0, "no voiced speech in it")
    return sound, times, hertz


def voiced_pitch(samples: np.ndarray, config: MelConfig) -> tuple[np.ndarray, np.ndarray]:
    """The times and hertz of the voiced frames."""
    sound, rough_times, rough_hertz = rough_pitch(samples, config)
    # A range around the speaker's quartiles rules out most octave errors.
    low, high = np.percentile(rough_hertz, [25, 75])
    step = config.hop / config.sample_rate
    times, hertz = track(sound, step, max(0.7 * low, WIDEST_HZ[0]), min(1.6 * high, WIDEST_HZ[1]))
    return (times, hertz) if len(times) else (rough_times, rough_hertz)


def log_pitch(samples: np.ndarray, config: MelConfig) -> np.ndarray:
    """[L] to ln F0 at the centre of each mel frame, interpolated through unvoiced frames."""
    times, hertz = voiced_pitch(samples, config)
    centres = (np.arange(len(samples) // config.hop) + 0.5) * config.hop / config.sample_rate
    return np.interp(centres, times, np.log(hertz)).astype(np.float32)

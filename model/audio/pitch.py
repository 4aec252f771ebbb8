"""Pitch from Praat's autocorrelation tracker, in a range that each clip sets for itself."""

import numpy as np
import parselmouth
import soxr

from edentts.model.audio.config import MelConfig
from edentts.model.errors import require

ANALYSIS_RATE = 8000
WIDEST_HZ = (50, 800)


def _voiced_frames(
    sound: parselmouth.Sound, step: float, floor: float, ceiling: float
) -> tuple[np.ndarray, np.ndarray]:
    track = sound.to_pitch_ac(time_step=step, pitch_floor=floor, pitch_ceiling=ceiling, max_number_of_candidates=6)
    hertz = track.selected_array["frequency"]
    require(bool(hertz.any()), "no voiced speech in it")
    return track.xs()[hertz > 0], hertz[hertz > 0]


def log_pitch(samples: np.ndarray, config: MelConfig) -> np.ndarray:
    """[L] to ln F0 at the centre of each mel frame, interpolated through unvoiced frames."""
    sound = parselmouth.Sound(soxr.resample(samples, config.sample_rate, ANALYSIS_RATE), ANALYSIS_RATE)
    step = config.hop / config.sample_rate
    # A coarse pass finds the speaker's quartiles; a range around them rules out most octave errors.
    low, high = np.percentile(_voiced_frames(sound, 2 * step, *WIDEST_HZ)[1], [25, 75])
    times, hertz = _voiced_frames(sound, step, max(0.7 * low, WIDEST_HZ[0]), min(1.6 * high, WIDEST_HZ[1]))
    centres = (np.arange(len(samples) // config.hop) + 0.5) * step
    return np.interp(centres, times, np.log(hertz)).astype(np.float32)

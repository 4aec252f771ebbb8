"""Makes clips alike in all but the speech, and spoils the ones that are meant to be bad."""

import numpy as np
import pyloudnorm
from scipy import ndimage, signal

from edentts.model.audio.silence import within

LUFS = -23.0  # EBU R 128
PEAK = 10 ** (-1 / 20)  # leaves room for the overshoot when a browser resamples
SILENCE_DB, SILENCE_WINDOW = 45, 2048
MARGIN_SECONDS = 0.25


def _framed(samples: np.ndarray, rate: int, random: np.random.Generator) -> np.ndarray:
    """Silence at the ends is a system's signature, and equal lengths would pair a recording with its copies."""
    samples = samples / np.abs(samples).max()
    loud = within(ndimage.uniform_filter1d(samples**2, SILENCE_WINDOW), SILENCE_DB)
    margin = round(MARGIN_SECONDS * rate)
    return np.pad(samples[loud[0] : loud[-1] + 1], (margin, margin + int(random.integers(margin))))


def match_loudness(clips: list[np.ndarray], rate: int, random: np.random.Generator) -> tuple[list[np.ndarray], float]:
    """The clips at one ITU-R BS.1770 loudness, and that loudness. If any would clip, all are turned down."""
    meter = pyloudnorm.Meter(rate)
    clips = [_framed(clip, rate, random) for clip in clips]
    for clip in clips:
        clip *= 10 ** ((LUFS - meter.integrated_loudness(clip)) / 20)
    gain = min(1.0, PEAK / max(float(np.abs(clip).max()) for clip in clips))
    for clip in clips:
        clip *= gain
    return clips, LUFS + 20 * float(np.log10(gain))


def spoil(samples: np.ndarray, rate: int, noise_db: float, top_hz: float, random: np.random.Generator) -> np.ndarray:
    """Noise that follows the speech, `noise_db` from its level, then a low-pass filter."""
    noisy = samples * (1 + 10 ** (noise_db / 20) * random.standard_normal(len(samples)))
    return signal.sosfilt(signal.butter(8, top_hz, fs=rate, output="sos"), noisy).astype(np.float32)

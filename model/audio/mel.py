"""HiFi-GAN's log-mel spectrogram."""

from functools import cache

import librosa
import numpy as np
import scipy.fft

from edentts.model.audio.config import MelConfig


@cache
def mel_filters(config: MelConfig) -> np.ndarray:
    """[M, F]"""
    return librosa.filters.mel(sr=config.sample_rate, n_fft=config.fft_size, n_mels=config.bands, fmax=config.max_hz)


def log_mel(samples: np.ndarray, config: MelConfig) -> np.ndarray:
    """[L] to [L // hop, M]. Frame t is centred on sample (t + 0.5) × hop."""
    padded = np.pad(samples.astype(np.float32), (config.fft_size - config.hop) // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, config.fft_size)[:: config.hop]
    spectrum = scipy.fft.rfft(frames * np.hanning(config.fft_size + 1)[:-1].astype(np.float32))
    magnitude = np.sqrt(spectrum.real**2 + spectrum.imag**2 + 1e-9)
    return np.log(np.maximum(magnitude @ mel_filters(config).T, 1e-5))

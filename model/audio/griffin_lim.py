"""Rough sound from a log-mel spectrogram, with no trained vocoder."""

import numpy as np
import torch

from edentts.model.audio.config import MelConfig
from edentts.model.audio.mel import mel_filters

ROUNDS, MOMENTUM = 24, 0.99


def griffin_lim(mel: np.ndarray, config: MelConfig) -> np.ndarray:
    """[T, M] to [(T - 1) × hop], in Perraudin's fast form. librosa's takes half a minute to compile on first use."""
    magnitude = torch.from_numpy(np.linalg.pinv(mel_filters(config)) @ np.exp(mel.T)).float().clamp_min(0)
    framing = (config.fft_size, config.hop, config.fft_size, torch.hann_window(config.fft_size))
    estimate = torch.randn(magnitude.shape, dtype=torch.complex64, generator=torch.Generator().manual_seed(0))
    previous = torch.zeros_like(estimate)
    for _ in range(ROUNDS):
        rebuilt = torch.stft(torch.istft(magnitude * estimate.sgn(), *framing), *framing, return_complex=True)
        estimate, previous = rebuilt + MOMENTUM * (rebuilt - previous), rebuilt
    return torch.istft(magnitude * estimate.sgn(), *framing).numpy()

"""HiFi-GAN's log-mel spectrogram."""

from functools import cache

import numpy as np
import scipy.fft

from edentts.model.audio.config import MelConfig

BLOCK_FRAMES = 96  # a block's arrays stay in the processor's cache
BAND_GROUPS = 4
# Slaney's scale: a mel is a fixed step up to the knee, and a fixed ratio above it.
KNEE_HZ, KNEE_MEL, LOG_STEP = 1000, 15, np.log(6.4) / 27


@cache
def band_edges(config: MelConfig) -> np.ndarray:
    """[M + 2] hertz. Band m rises from edge m, peaks at edge m + 1 and ends at edge m + 2."""
    mels = np.linspace(0, KNEE_MEL + np.log(config.max_hz / KNEE_HZ) / LOG_STEP, config.bands + 2)
    return KNEE_HZ * np.where(mels < KNEE_MEL, mels / KNEE_MEL, np.exp(LOG_STEP * (mels - KNEE_MEL)))


@cache
def mel_filters(config: MelConfig, fft_size: int | None = None) -> np.ndarray:
    """[M, F]. Equal to librosa's, whose import would cost each worker a second."""
    edges, hertz = band_edges(config), np.fft.rfftfreq(fft_size or config.fft_size, 1 / config.sample_rate)
    triangles = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in triangles], np.float32)


@cache
def _filter_groups(config: MelConfig) -> list[tuple[slice, slice, np.ndarray]]:
    """Runs of bands, with the bins that they cover and their weights. The rest of the matrix is zero."""
    groups = []
    for bands in np.array_split(np.arange(config.bands), BAND_GROUPS):
        covered = np.flatnonzero(mel_filters(config)[bands].any(axis=0))
        bins = slice(covered[0], covered[-1] + 1)
        groups.append((slice(bands[0], bands[-1] + 1), bins, mel_filters(config)[bands, bins].T.copy()))
    return groups


@cache
def _window(size: int) -> np.ndarray:
    return np.hanning(size + 1)[:-1].astype(np.float32)


def log_mel(samples: np.ndarray, config: MelConfig) -> np.ndarray:
    """[L] to [L // hop, M]. Frame t is centred on sample (t + 0.5) × hop."""
    padded = np.pad(np.asarray(samples, np.float32), (config.fft_size - config.hop) // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, config.fft_size)[:: config.hop]
    groups, mel = _filter_groups(config), np.empty((len(frames), config.bands), np.float32)
    for start in range(0, len(frames), BLOCK_FRAMES):
        block = slice(start, start + BLOCK_FRAMES)
        squares = scipy.fft.rfft(frames[block] * _window(config.fft_size)).view(np.float32).ravel()
        np.square(squares, out=squares)
        magnitude = squares[::2] + squares[1::2]
        magnitude += 1e-9
        magnitude = np.sqrt(magnitude, out=magnitude).reshape(-1, config.fft_size // 2 + 1)
        for bands, bins, weights in groups:
            np.matmul(magnitude[:, bins], weights, out=mel[block, bands])
    return np.log(np.maximum(mel, 1e-5, out=mel), out=mel)

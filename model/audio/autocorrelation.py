"""Boersma's (1993) pitch tracker with Praat's default costs, on all the frames of a clip at once."""

from functools import cache

import numpy as np
import scipy.fft

RATE = 8000
WIDEST_HZ = (50, 800)
PERIODS_A_WINDOW = 3
LAGS_A_SAMPLE = 2  # a parabola through whole lags misjudges the height of a sharp peak
CANDIDATES = 4  # for each frame, besides "unvoiced"
SILENCE, VOICING = 0.03, 0.45
OCTAVE_COST, OCTAVE_JUMP_COST, VOICING_CHANGE_COST = 0.01, 0.35, 0.14


@cache
def _cosines(size: int) -> np.ndarray:
    """[F, lags]: takes a power spectrum to its autocorrelation, also between samples."""
    lags = np.arange(LAGS_A_SAMPLE * (RATE // WIDEST_HZ[0] + 2)) / LAGS_A_SAMPLE
    cosines = np.cos(2 * np.pi * np.outer(np.fft.rfftfreq(size), lags)).astype(np.float32)
    cosines[[0, -1]] /= 2
    return cosines


def _correlate(frames: np.ndarray, lags: slice) -> np.ndarray:
    size = -(-frames.shape[1] * 3 // 128) * 64  # half as long again, so that no lag wraps around
    power = np.square(np.abs(scipy.fft.rfft(frames, size)))
    energy = power @ _cosines(size)[:, :1].copy()
    return power @ _cosines(size)[:, lags] / (energy + 1e-20)


def _candidates(sound: np.ndarray, times: np.ndarray, floor: float, ceiling: float) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's octaves (log₂ Hz) and strengths, [T, 1 + CANDIDATES]. Column 0 stands for "unvoiced"."""
    period, half = int(RATE / floor), int(PERIODS_A_WINDOW * RATE / floor) // 2 - 1
    window = np.hanning(2 * half + 2)[1:-1].astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, half), 2 * half)[np.rint(times * RATE).astype(int)]
    frames -= frames[:, half - period : half + period].mean(axis=1, keepdims=True)
    frames *= window
    peaks = np.abs(frames[:, half - period // 2 - 1 : half + period // 2 + 1]).max(axis=1)
    intensity = peaks / (np.abs(sound - sound.mean()).max() + 1e-20)

    lags = slice(int(LAGS_A_SAMPLE * RATE / ceiling) - 1, LAGS_A_SAMPLE * (period + 1))
    likeness = _correlate(frames, lags) / _correlate(window[None], lags)
    middle = likeness[:, 1:-1]
    is_peak = (middle > VOICING / 2) & (middle > likeness[:, :-2]) & (middle >= likeness[:, 2:])
    frame, lag = np.divmod(np.flatnonzero(is_peak), middle.shape[1])
    before, at, after = (likeness[frame, lag + offset] for offset in range(3))
    shift = (after - before) / (2 * ((at - before) + (at - after)))
    height = at + (after - before) * shift / 4
    octave = np.log2(LAGS_A_SAMPLE * RATE / (lags.start + 1 + lag + shift))
    strength = np.minimum(height, 1 / height) - OCTAVE_COST * (np.log2(ceiling) - octave)

    rank = 1 + np.arange(len(frame)) - np.searchsorted(frame, frame)
    kept = rank <= CANDIDATES
    best = np.argsort(2 * frame - strength, kind="stable")[kept]  # by frame, and then strongest first
    octaves, strengths = np.zeros((len(times), 1 + CANDIDATES)), np.full((len(times), 1 + CANDIDATES), -np.inf)
    octaves[frame[kept], rank[kept]], strengths[frame[kept], rank[kept]] = octave[best], strength[best]
    strengths[:, 0] = VOICING + np.maximum(0, 2 - intensity * (1 + VOICING) / SILENCE)
    return octaves, strengths


def _best_path(octaves: np.ndarray, strengths: np.ndarray, step: float) -> list[int]:
    """Viterbi's algorithm: the column of each frame that gives the most strength for the fewest jumps."""
    costs = OCTAVE_JUMP_COST * np.abs(octaves[:-1, :, None] - octaves[1:, None, :])  # [T - 1, from, to]
    costs[:, 0, :] = costs[:, :, 0] = VOICING_CHANGE_COST
    costs[:, 0, 0] = 0
    totals = strengths[1:, None, :] - costs * (0.01 / step)
    best = strengths[0]
    for total in totals:
        total += best[:, None]
        best = np.maximum.reduce(total)
    path = [int(best.argmax())]
    for origins in totals.argmax(axis=1)[::-1].tolist():
        path.append(origins[path[-1]])
    return path[::-1]


def track(sound: np.ndarray, step: float, floor: float, ceiling: float) -> tuple[np.ndarray, np.ndarray]:
    """The times and hertz of the voiced frames of `sound`, sampled at RATE. Frame t is at (t + 0.5) × step."""
    times = np.arange(step / 2, len(sound) / RATE, step)
    octaves, strengths = _candidates(sound, times, floor, ceiling)
    chosen = octaves[np.arange(len(times)), _best_path(octaves, strengths, step)]
    return times[chosen > 0], 2 ** chosen[chosen > 0]

"""Means of votes, with intervals that hold for other listeners and other sentences."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

RESAMPLES = 5000


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float  # half of the 95% interval
    p: float  # two-sided, of a true mean of zero


def _resampled_variance(means: np.ndarray) -> float:
    """Of the mean of `means`. Resampling n values understates it by (n - 1) / n."""
    draws = np.random.default_rng(0).choice(np.sort(means), (RESAMPLES, len(means)))
    return float(draws.mean(axis=1).var()) * len(means) / (len(means) - 1)


def estimate(votes: np.ndarray) -> Estimate:
    """A two-way cluster bootstrap of votes [listeners, sentences], with at least two of each."""
    listeners, sentences = votes.shape
    mean, by_listener, by_sentence = float(votes.mean()), votes.mean(axis=1), votes.mean(axis=0)
    residuals = votes - by_listener[:, None] - by_sentence + mean
    noise = float((residuals**2).mean()) / ((listeners - 1) * (sentences - 1))
    # Each resampling also holds the votes' own noise, which must count once.
    error = (noise + sum(max(_resampled_variance(means) - noise, 0) for means in (by_listener, by_sentence))) ** 0.5
    # Percentiles of the resamples are far too narrow for a small panel; Student's t is not.
    freedom = min(listeners, sentences) - 1
    p = 2 * stats.t.sf(abs(mean) / max(error, 1e-9), freedom)
    return Estimate(mean, float(stats.t.ppf(0.975, freedom) * error), float(p))


def holm(p_values: list[float]) -> list[float]:
    """Adjusts for making all the comparisons at once."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)].tolist()

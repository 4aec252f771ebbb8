"""The energy weights of Eq. 3, precomputed in factored form.

They sample the kernel exp(-(x - y)² / 2g²) on the unit square, and a few of its eigenfunctions carry nearly all of
it. So one [length, rank] factor for each distinct length gives any clip's weights in one small product.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

GRID = 256
SMALLEST_EIGENVALUE = 1e-4


def _kernel(rows: int, columns: int, g: float) -> np.ndarray:
    # linspace puts a lone token at 0, where the paper's n / (N - 1) divides by zero.
    return np.exp(-(np.subtract.outer(np.linspace(0, 1, rows), np.linspace(0, 1, columns)) ** 2) / (2 * g**2))


class EnergyWeights:
    def __init__(self, factors: dict[str, np.ndarray]) -> None:
        self._factors = factors

    @classmethod
    def compute(cls, lengths: Iterable[int], g: float) -> "EnergyWeights":
        values, vectors = np.linalg.eigh(_kernel(GRID, GRID, g))
        kept = values > SMALLEST_EIGENVALUE
        basis = vectors[:, kept] / np.sqrt(values[kept])
        return cls({str(length): (_kernel(length, GRID, g) @ basis).astype(np.float32) for length in set(lengths)})

    @classmethod
    def load(cls, path: Path) -> "EnergyWeights":
        return cls(load_file(path))

    def save(self, path: Path) -> None:
        save_file(self._factors, path)

    def factor(self, length: int) -> np.ndarray:
        """[length, rank]. The weights of N tokens and S steps are `factor(N) @ factor(S).T`."""
        return self._factors[str(length)]

"""Muon (Jordan et al., 2024), scaled to AdamW's update size (Liu et al., 2025).

`torch.optim.Muon` always orthogonalizes in bf16, one matrix at a time, which on a CPU without bf16 instructions takes
longer than the rest of the step.
This one works in the precision that it is given, on all matrices of a shape at once.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 4
MOMENTUM = 0.95


def orthogonalize(wide: Tensor, dtype: torch.dtype) -> Tensor:
    """Moves the singular values of each [rows, columns ≥ rows] matrix towards 1."""
    a, b, c = NEWTON_SCHULZ
    wide = (wide / torch.linalg.matrix_norm(wide, keepdim=True).clamp(min=1e-12)).to(dtype)
    for iteration in range(ITERATIONS):
        gram = wide @ wide.mT
        if iteration == 0:
            # A tighter bound on the largest singular value, which saves an iteration.
            bound = torch.linalg.matrix_norm(gram.float(), keepdim=True).clamp(min=1e-12).to(dtype)
            gram, wide = gram / bound, wide * bound.rsqrt()
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), wide, beta=a)
    return wide


def _wide(matrix: Tensor) -> Tensor:
    return matrix if matrix.shape[0] <= matrix.shape[1] else matrix.T


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype) -> None:
        self.dtype = dtype
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[_wide(matrix).shape].append(matrix)
        super().__init__([{"params": group} for group in by_shape.values()], {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = torch.stack([_wide(matrix.grad) for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradients)
            state["momentum"].lerp_(gradients, 1 - MOMENTUM)
            updates = orthogonalize(gradients.lerp_(state["momentum"], MOMENTUM), self.dtype)
            for matrix, update in zip(matrices, updates, strict=True):
                matrix.mul_(1 - rate * group["weight_decay"])
                _wide(matrix).sub_(update, alpha=rate * 0.2 * update.shape[1] ** 0.5)

"""Convolution and dropout, in the forms that run fastest."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def masked(x: Tensor, mask: Tensor | None) -> Tensor:
    return x if mask is None else x * mask.to(x.dtype)


class Windows(torch.autograd.Function):
    """[B, T, C] to [B, T, kernel × C]. Autograd's own way back would fill a whole tensor for each tap."""

    @staticmethod
    def forward(context: Any, x: Tensor, kernel: int) -> Tensor:
        context.kernel = kernel
        padded = functional.pad(x, (0, 0, kernel // 2, kernel // 2))
        return torch.cat([padded[:, tap : tap + x.shape[1]] for tap in range(kernel)], 2)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        taps, reach = gradient.chunk(context.kernel, 2), context.kernel // 2
        summed = taps[reach].clone()
        for shift in range(1, reach + 1):
            summed[:, shift:] += taps[reach + shift][:, :-shift]
            summed[:, :-shift] += taps[reach - shift][:, shift:]
        return summed, None


class Convolution(nn.Linear):
    """`Conv1d` with the same padding, on [B, T, C]. Its weight is a matrix, [outputs, kernel × inputs]."""

    def __init__(self, inputs: int, outputs: int, kernel: int) -> None:
        super().__init__(kernel * inputs, outputs)
        self.kernel = kernel

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        if torch.is_autocast_enabled(x.device.type):
            x = x.to(torch.get_autocast_dtype(x.device.type))
        return self.multiply(masked(x, mask)) if x.device.type == "cpu" else self.convolve(masked(x, mask))

    def multiply(self, x: Tensor) -> Tensor:
        """As one matrix product. A CPU's convolutions are no faster, and compile a kernel for each shape."""
        return super().forward(Windows.apply(x, self.kernel))

    def convolve(self, x: Tensor) -> Tensor:
        weight = self.weight.view(self.out_features, 1, self.kernel, -1).permute(0, 3, 1, 2)
        return functional.conv2d(as_image(x), weight, self.bias, padding="same").permute(0, 2, 3, 1)[:, 0]


def as_image(x: Tensor) -> Tensor:
    """As an image one row high, [B, T, C] is already in the channels-last order that convolutions run fastest on."""
    return x.unsqueeze(1).permute(0, 3, 1, 2)


class Dropout(nn.Dropout):
    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.p and x.device.type == "cpu") or torch.compiler.is_compiling():
            return super().forward(x)
        # A CPU draws one number at a time, so each 64-bit draw serves four values.
        draws = torch.empty(-(-x.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.int16)[: x.numel()].view(x.shape) >= round((self.p - 0.5) * 2**16)
        return x * kept.view(torch.uint8).to(x.dtype).div_(1 - self.p)

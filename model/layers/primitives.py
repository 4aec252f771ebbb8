"""Convolution and dropout, in the forms that run fastest."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def masked(x: Tensor, mask: Tensor | None) -> Tensor:
    return x if mask is None else x * mask.to(x.dtype)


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
        padded = functional.pad(x, (0, 0, self.kernel // 2, self.kernel // 2))
        return super().forward(torch.cat([padded[:, tap : tap + x.shape[1]] for tap in range(self.kernel)], 2))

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

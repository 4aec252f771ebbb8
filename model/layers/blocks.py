"""One block for each kind of stack. With a [B, T, 1] mask, padding never reaches a real position."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import weight_norm

from edentts.model.layers.config import ATTENTION_HEADS, StackConfig
from edentts.model.layers.primitives import Convolution, Dropout, as_image, masked

LEAK = 0.1


class SeparableBlock(nn.Module):
    """A depthwise convolution, a layer norm and an MLP."""

    def __init__(self, config: StackConfig) -> None:
        super().__init__()
        width, kernel = config.width, config.kernel
        self.mix = nn.Conv2d(width, width, (1, kernel), padding=(0, kernel // 2), groups=width, bias=False)
        self.norm = nn.LayerNorm(width)
        # The norm's bias stands in for theirs, which saves two passes over the widest tensors.
        self.expand = nn.Linear(width, config.hidden, bias=False)
        self.project = nn.Linear(config.hidden, width, bias=False)
        self.dropout = config.dropout

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        mixed = self.mix(as_image(masked(x, mask))).permute(0, 2, 3, 1).flatten(0, 2)
        update = self.project(self.expand(self.norm(mixed)).relu_()).view_as(x)
        if self.training and self.dropout:
            # One draw for each clip and channel: a draw for each frame too costs a CPU more than the products do.
            kept = functional.dropout(torch.ones_like(x[:, :1]), self.dropout)
            return torch.addcmul(x, update, kept)
        return x + update


class TransformerBlock(nn.Module):
    """FastSpeech's FFT block: self-attention, then two convolutions, of which the second has a kernel of 1."""

    def __init__(self, config: StackConfig) -> None:
        super().__init__()
        self.to_heads = nn.Linear(config.width, 3 * config.width)
        self.from_heads = nn.Linear(config.width, config.width)
        self.attention_norm = nn.LayerNorm(config.width)
        self.expand = Convolution(config.width, config.hidden, config.kernel)
        self.project = nn.Linear(config.hidden, config.width)
        self.norm = nn.LayerNorm(config.width)
        self.dropout = Dropout(config.dropout)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        queries, keys, values = self.to_heads(x).unflatten(2, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        visible = None if mask is None else mask.mT[:, None]
        attended = functional.scaled_dot_product_attention(queries, keys, values, visible).transpose(1, 2).flatten(2)
        x = self.attention_norm(x + self.dropout(self.from_heads(attended)))
        return self.norm(x + self.dropout(self.project(self.expand(x, mask).relu())))


class ResidualBlock(nn.Module):
    """The paper's CNN block: a weight-normalized convolution and a leaky ReLU."""

    def __init__(self, config: StackConfig) -> None:
        super().__init__()
        self.convolution = weight_norm(Convolution(config.width, config.width, config.kernel))
        self.dropout = Dropout(config.dropout)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        return x + self.dropout(functional.leaky_relu(self.convolution(x, mask), LEAK, inplace=True))


class NormedBlock(nn.Module):
    """A convolution, a layer norm and an activation, with no way around them."""

    def __init__(self, inputs: int, config: StackConfig, activation: nn.Module) -> None:
        super().__init__()
        self.convolution = Convolution(inputs, config.width, config.kernel)
        self.finish = nn.Sequential(nn.LayerNorm(config.width), activation, Dropout(config.dropout))

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        return self.finish(self.convolution(x, mask))

"""The residual stack that every network is made of. Channels stay last, so nearly all the work is matrix products."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from edentts.model.stack_config import StackConfig


class Block(nn.Module):
    def __init__(self, config: StackConfig) -> None:
        super().__init__()
        width, kernel = config.width, config.kernel
        self.mix = nn.Conv2d(width, width, (1, kernel), padding=(0, kernel // 2), groups=width, bias=False)
        self.norm = nn.LayerNorm(width)
        # The norm's bias stands in for theirs, which saves two passes over the widest tensors.
        self.expand = nn.Linear(width, width * config.expansion, bias=False)
        self.project = nn.Linear(width * config.expansion, width, bias=False)
        self.dropout = config.dropout

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        # As an image one row high, [B, T, C] is already in the channels-last order that convolutions run fastest on.
        image = (x if mask is None else x * mask).unsqueeze(1).permute(0, 3, 1, 2)
        mixed = self.mix(image).permute(0, 2, 3, 1).flatten(0, 2)
        update = self.project(self.expand(self.norm(mixed)).relu_()).view_as(x)
        if self.training and self.dropout:
            # One draw for each clip and channel: a draw for each frame too costs a CPU more than the products do.
            kept = functional.dropout(torch.ones_like(x[:, :1]), self.dropout)
            return torch.addcmul(x, update, kept)
        return x + update


class Stack(nn.Module):
    """[B, T, inputs] to [B, T, width]. With a [B, T, 1] mask, padding never reaches a real position."""

    def __init__(self, inputs: int, config: StackConfig) -> None:
        super().__init__()
        self.enter = nn.Linear(inputs, config.width)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.blocks))
        self.norm = nn.LayerNorm(config.width)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        x = self.enter(x).float()
        for block in self.blocks:
            x = block(x, mask)
        return self.norm(x)


def hidden_matrices(model: nn.Module) -> list[nn.Parameter]:
    blocks = [module for module in model.modules() if isinstance(module, Block)]
    return [matrix for block in blocks for layer in (block.expand, block.project) for matrix in layer.parameters()]

"""The stack of blocks that every network is made of."""

from torch import Tensor, nn

from edentts.model.layers.blocks import LEAK, NormedBlock, ResidualBlock, SeparableBlock, TransformerBlock
from edentts.model.layers.config import StackConfig
from edentts.model.layers.primitives import Dropout

BLOCKS = {"separable": SeparableBlock, "transformer": TransformerBlock, "residual": ResidualBlock}


class Hidden(nn.Module):
    """A module whose matrices, like those of a stack's blocks, all map features to features. Muon trains them."""


class Stack(nn.Module):
    """[B, T, inputs] to [B, T, width], in fp32.

    `activation` serves a normed stack's blocks. With `prenet`, a residual stack's first layer is activated too.
    """

    def __init__(
        self, inputs: int, config: StackConfig, activation: type[nn.Module] = nn.ReLU, prenet: bool = False
    ) -> None:
        super().__init__()
        self.enter: nn.Module = nn.Identity()
        if config.kind == "normed":
            widths = [inputs] + [config.width] * (config.blocks - 1)
            self.blocks = nn.ModuleList(NormedBlock(width, config, activation()) for width in widths)
        else:
            self.enter = nn.Linear(inputs, config.width)
            self.blocks = nn.ModuleList(BLOCKS[config.kind](config) for _ in range(config.blocks))
        if prenet and config.kind == "residual":
            self.enter = nn.Sequential(self.enter, nn.LeakyReLU(LEAK), Dropout(config.dropout))
        self.norm = nn.LayerNorm(config.width) if config.kind == "separable" else nn.Identity()

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        x = self.enter(x).float()
        for block in self.blocks:
            x = block(x, mask)
        return self.norm(x).float()


def blocks_of(model: nn.Module) -> list[nn.Module]:
    return [block for module in model.modules() if isinstance(module, Stack) for block in module.blocks]


def hidden_matrices(model: nn.Module) -> list[nn.Parameter]:
    """Leaves out a single row or column, such as weight norm's gains."""
    modules = [*blocks_of(model), *(module for module in model.modules() if isinstance(module, Hidden))]
    parameters = dict.fromkeys(parameter for module in modules for parameter in module.parameters())
    return [parameter for parameter in parameters if parameter.ndim == 2 and min(parameter.shape) > 1]

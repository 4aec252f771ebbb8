"""The stack of blocks that every network is made of."""

from torch import Tensor, nn

from edentts.model.layers.blocks import LEAK, NormedBlock, ResidualBlock, SeparableBlock, TransformerBlock
from edentts.model.layers.config import StackConfig
from edentts.model.layers.primitives import Dropout

BLOCKS = {"separable": SeparableBlock, "transformer": TransformerBlock, "residual": ResidualBlock}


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
    """Leaves out weight norm's gains, which are a single column."""
    parameters = (parameter for block in blocks_of(model) for parameter in block.parameters())
    return [parameter for parameter in parameters if parameter.ndim == 2 and parameter.shape[1] > 1]

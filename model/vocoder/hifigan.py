"""The HiFi-GAN generator (Kong et al., 2020), for speaking only. Its names are the original checkpoints'."""

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from edentts.model.audio.config import MelConfig
from edentts.model.layers.primitives import as_image
from edentts.model.vocoder.config import HifiGanConfig

LEAK = 0.1


def _convolution(inputs: int, outputs: int, kernel: int, dilation: int = 1) -> nn.Conv2d:
    """Over an image one row high, which can be channels-last."""
    return nn.Conv2d(inputs, outputs, (1, kernel), dilation=(1, dilation), padding=(0, dilation * (kernel - 1) // 2))


class PairedBlock(nn.Module):
    """V1's and V2's: a plain convolution follows each dilated one."""

    def __init__(self, width: int, kernel: int, dilations: list[int]) -> None:
        super().__init__()
        self.convs1 = nn.ModuleList(_convolution(width, width, kernel, dilation) for dilation in dilations)
        self.convs2 = nn.ModuleList(_convolution(width, width, kernel) for _ in dilations)

    def forward(self, x: Tensor) -> Tensor:
        for dilated, plain in zip(self.convs1, self.convs2, strict=True):
            x = plain(leaky_relu(dilated(leaky_relu(x, LEAK)), LEAK, inplace=True)).add_(x)
        return x


class SingleBlock(nn.Module):
    """V3's."""

    def __init__(self, width: int, kernel: int, dilations: list[int]) -> None:
        super().__init__()
        self.convs = nn.ModuleList(_convolution(width, width, kernel, dilation) for dilation in dilations)

    def forward(self, x: Tensor) -> Tensor:
        for dilated in self.convs:
            x = dilated(leaky_relu(x, LEAK)).add_(x)
        return x


class HifiGan(nn.Module):
    def __init__(self, config: HifiGanConfig, mel: MelConfig) -> None:
        super().__init__()
        self.config, width = config, config.upsample_initial_channel
        block = PairedBlock if config.resblock == "1" else SingleBlock
        shapes = list(zip(config.resblock_kernel_sizes, config.resblock_dilation_sizes, strict=True))
        self.conv_pre = _convolution(mel.bands, width, 7)
        self.ups, self.resblocks = nn.ModuleList(), nn.ModuleList()
        for rate, kernel in zip(config.upsample_rates, config.upsample_kernel_sizes, strict=True):
            self.ups.append(nn.ConvTranspose2d(width, width // 2, (1, kernel), (1, rate), (0, (kernel - rate) // 2)))
            width //= 2
            self.resblocks.extend(block(width, *shape) for shape in shapes)
        self.conv_post = _convolution(width, 1, 7)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, mel: Tensor, log_pitch: Tensor | None = None) -> Tensor:
        """[B, T, M] to [B, T × hop]. It has no use for the pitch."""
        x, branches = self.conv_pre(as_image(mel)), len(self.config.resblock_kernel_sizes)
        for level, upsample in enumerate(self.ups):
            x = upsample(leaky_relu(x, LEAK))
            x = sum(self.resblocks[level * branches + branch](x) for branch in range(branches)) / branches
        # The original leaves this one leak at torch's default.
        return self.conv_post(leaky_relu(x)).tanh().flatten(1)

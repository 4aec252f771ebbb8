from dataclasses import dataclass
from typing import Literal

from edentts.model.errors import require, require_between
from edentts.model.layers.config import StackConfig


@dataclass(frozen=True)
class VocoderConfig:
    envelope_bands: int
    stack: StackConfig
    purity: float = 0  # in speaking, noise that is weaker than the pulses falls by this share of the gap again

    def __post_init__(self) -> None:
        require_between(self, envelope_bands=(16, 512), purity=(0, 4))


@dataclass(frozen=True)
class HifiGanConfig:
    """Under the names of the original `config.json`. V1, V2 and V3 differ only in these."""

    resblock: Literal["1", "2"]
    upsample_initial_channel: int
    upsample_rates: list[int]
    upsample_kernel_sizes: list[int]
    resblock_kernel_sizes: list[int]
    resblock_dilation_sizes: list[list[int]]

    def __post_init__(self) -> None:
        require_between(self, upsample_initial_channel=(2 ** len(self.upsample_rates), 2048))
        require(len(self.upsample_rates) == len(self.upsample_kernel_sizes), "upsample_kernel_sizes has a wrong length")
        require(
            len(self.resblock_kernel_sizes) == len(self.resblock_dilation_sizes),
            "resblock_dilation_sizes has a wrong length",
        )

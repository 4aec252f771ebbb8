from dataclasses import dataclass
from typing import Literal

from edentts.model.errors import require, require_between

ATTENTION_HEADS = 2


@dataclass(frozen=True)
class StackConfig:
    kind: Literal["separable", "transformer", "residual", "normed"]
    blocks: int
    width: int
    kernel: int
    dropout: float
    hidden: int = 0  # the inner width of the two kinds that have one

    def __post_init__(self) -> None:
        require_between(self, blocks=(1, 64), width=(8, 4096), kernel=(1, 63), dropout=(0, 0.9))
        require(self.kernel % 2 == 1, "kernel must be odd")
        require(self.width % ATTENTION_HEADS == 0, "width must be even")
        if self.kind in ("separable", "transformer"):
            require_between(self, hidden=(8, 16384))
        else:
            require(not self.hidden, f"hidden means nothing to a {self.kind} stack; remove it")

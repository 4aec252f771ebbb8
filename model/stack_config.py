from dataclasses import dataclass

from edentts.model.errors import require, require_between


@dataclass(frozen=True)
class StackConfig:
    blocks: int
    width: int
    kernel: int
    expansion: int
    dropout: float

    def __post_init__(self) -> None:
        require_between(self, blocks=(1, 64), width=(8, 4096), kernel=(1, 63), expansion=(1, 8), dropout=(0, 0.9))
        require(self.kernel % 2 == 1, "kernel must be odd")

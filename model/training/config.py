from dataclasses import dataclass
from typing import Literal

from edentts.model.errors import require_between


@dataclass(frozen=True)
class TrainingConfig:
    steps: int
    batch_frames: int
    learning_rate: float
    weight_decay: float
    warmup_steps: int
    validate_every: int

    def __post_init__(self) -> None:
        require_between(self, steps=(1, 10**7), batch_frames=(64, 10**6), learning_rate=(1e-7, 1), weight_decay=(0, 1))
        require_between(self, warmup_steps=(1, 10**6), validate_every=(1, 10**7))


@dataclass(frozen=True)
class HardwareConfig:
    device: Literal["auto", "cpu", "cuda"]
    precision: Literal["auto", "fp32", "bf16"]

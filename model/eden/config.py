from dataclasses import dataclass

from edentts.model.errors import require_between
from edentts.model.stack_config import StackConfig


@dataclass(frozen=True)
class EdenConfig:
    frames_per_step: int
    inverse_variance: float  # σ⁻² of Eq. 6, in mel frames
    likeness_weight: float
    text_encoder: StackConfig
    mel_encoder: StackConfig
    duration_predictor: StackConfig
    decoder: StackConfig

    def __post_init__(self) -> None:
        require_between(self, frames_per_step=(1, 4), inverse_variance=(0.001, 10), likeness_weight=(0, 10))


@dataclass(frozen=True)
class LossWeights:
    mel: float
    duration: float
    pitch: float
    forward_sum: float

    def __post_init__(self) -> None:
        require_between(self, mel=(0, 100), duration=(0, 100), pitch=(0, 100), forward_sum=(0, 100))

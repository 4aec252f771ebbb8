from dataclasses import dataclass
from typing import Literal

from edentts.model.errors import require_between
from edentts.model.layers.config import StackConfig


@dataclass(frozen=True)
class EdenConfig:
    embedding: int
    frames_per_step: int
    attention: Literal["energy", "plain"]  # Eq. 2 or Eq. 1
    inverse_variance: float  # σ⁻² of Eq. 6, in mel frames
    time_offset: float  # Eq. 6 is sampled this far into each step
    likeness_weight: float
    harmonics: bool  # predicts pitch and an envelope, and restores the mel's contrast
    text_encoder: StackConfig
    mel_encoder: StackConfig
    duration_predictor: StackConfig
    decoder: StackConfig
    postnet: StackConfig | None
    durations: Literal["attention", "paths"] = "attention"  # Eq. 4 sums α, or its posterior over monotonic paths
    positions: bool = False  # the decoder is told how far each step is from its token's start and end
    sharpening: float = 0  # of the spectrum's movements, in speaking
    steady_pitch: bool = False
    word_gap: float = 0  # seconds added to each space, in speaking

    def __post_init__(self) -> None:
        require_between(self, embedding=(8, 4096), frames_per_step=(1, 4), inverse_variance=(0.001, 10))
        require_between(self, time_offset=(0, 1), likeness_weight=(0, 10), sharpening=(0, 2), word_gap=(0, 0.1))


@dataclass(frozen=True)
class LossConfig:
    # paper: squared error for the mel and absolute for log durations. swapped: the other way round.
    errors: Literal["paper", "swapped"]
    mel: float
    duration: float
    pitch: float
    forward_sum: float
    guided: float

    def __post_init__(self) -> None:
        require_between(self, mel=(0.001, 100), duration=(0.001, 100), pitch=(0, 100))
        require_between(self, forward_sum=(0, 100), guided=(0, 100))

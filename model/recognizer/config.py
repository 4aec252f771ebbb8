from dataclasses import dataclass
from typing import Literal

from edentts.model.audio.config import MelConfig
from edentts.model.errors import require, require_between
from edentts.model.layers.config import StackConfig

MEL = MelConfig(sample_rate=8000, fft_size=320, hop=80, bands=40, max_hz=4000)
FRAMES = MEL.sample_rate // MEL.hop  # a recognizer hears one second

Score = Literal["dot", "general", "concat"]
Window = Literal["global", "monotonic", "predictive"]


@dataclass(frozen=True)
class Variant:
    attention: Literal["luong", "bahdanau"]
    loss: Literal["ctc", "ce"]

    def __str__(self) -> str:
        return f"{self.attention}-{self.loss}"


VARIANTS = [Variant("luong", "ctc"), Variant("bahdanau", "ctc"), Variant("luong", "ce"), Variant("bahdanau", "ce")]


@dataclass(frozen=True)
class RecognizerConfig:
    """What all four share."""

    channels: int
    stack: StackConfig
    width: int  # of the encoder's two directions together, and of the decoder
    decoder_steps: int
    luong_score: Score
    luong_window: Window
    local_reach: int  # in encoder steps, to each side of a local window's centre

    def __post_init__(self) -> None:
        require_between(self, channels=(4, 512), width=(8, 2048), decoder_steps=(1, 50), local_reach=(1, 25))
        require(self.width % 2 == 0, "width must be even")

from dataclasses import dataclass

from edentts.model.errors import require_between
from edentts.model.stack_config import StackConfig


@dataclass(frozen=True)
class VocoderConfig:
    envelope_bands: int
    stack: StackConfig

    def __post_init__(self) -> None:
        require_between(self, envelope_bands=(16, 512))

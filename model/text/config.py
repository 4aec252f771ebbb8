from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class TextConfig:
    tokens: Literal["phonemes", "characters"]

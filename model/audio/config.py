from dataclasses import dataclass

from edentts.model.errors import require, require_between


@dataclass(frozen=True)
class MelConfig:
    sample_rate: int
    fft_size: int
    hop: int
    bands: int
    max_hz: int

    def __post_init__(self) -> None:
        require_between(self, sample_rate=(8000, 48_000), hop=(64, 1024), bands=(40, 160))
        require_between(self, max_hz=(4000, self.sample_rate // 2))
        require(self.fft_size == 4 * self.hop, "fft_size must be four times hop")
        require(self.hop % 2 == 0, "hop must be even")


@dataclass(frozen=True)
class TrimConfig:
    silence_db: float
    margin_seconds: float
    max_clip_seconds: float

    def __post_init__(self) -> None:
        require_between(self, silence_db=(10, 100), margin_seconds=(0, 1), max_clip_seconds=(1, 60))

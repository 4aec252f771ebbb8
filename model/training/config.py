from dataclasses import dataclass, replace
from typing import Literal

from edentts.model.errors import require, require_between

HOURS = (1 / 6, 24)  # outside these, training gets no shorter or longer


@dataclass(frozen=True)
class TrainingConfig:
    steps: int
    batch: int  # for each step, over all processes
    batch_unit: Literal["frames", "clips"]
    # adam: a constant rate, and nothing else. muon: with AdamW beside it, clipping, and a decay of the rate.
    optimizer: Literal["adam", "muon"]
    learning_rate: float
    weight_decay: float
    warmup_steps: int
    validate_every: int
    growth: float = 0  # `steps` is for an hour of speech, and grows with this power of the hours

    def __post_init__(self) -> None:
        require_between(self, steps=(1, 10**7), learning_rate=(1e-7, 1), weight_decay=(0, 1))
        require_between(self, batch=(64, 10**7) if self.batch_unit == "frames" else (1, 10**4))
        require_between(self, warmup_steps=(0, 10**6), validate_every=(1, 10**7), growth=(0, 1))

    def sized_for(self, hours: float) -> "TrainingConfig":
        steps = self.steps * min(max(hours, HOURS[0]), HOURS[1]) ** self.growth
        return replace(self, steps=max(round(steps), 1), growth=0)


@dataclass(frozen=True)
class HardwareConfig:
    device: Literal["auto", "cpu", "cuda"]
    precision: Literal["auto", "fp32", "bf16", "fp16"]
    compile: Literal["auto", "always", "never"]
    frames_at_once: int | None  # a larger batch is taken in parts, and their gradients are added
    processes: int  # on each machine
    machines: int
    first_machine: str | None  # HOST:PORT, where several machines meet

    def __post_init__(self) -> None:
        require_between(self, processes=(1, 64), machines=(1, 256))
        if self.frames_at_once is not None:
            require_between(self, frames_at_once=(64, 10**7))
        host, _, port = (self.first_machine or "").rpartition(":")
        require(
            self.machines == 1 or bool(host and port.isdecimal() and 0 < int(port) < 2**16),
            "first_machine must be HOST:PORT, an address of the first machine that the others can reach",
        )

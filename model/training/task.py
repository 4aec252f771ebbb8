"""What the loop asks of whatever it trains."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from torch import Tensor, nn

from edentts.model.training.config import TrainingConfig


class Task(Protocol):
    """A batch is a list of items, such as clips. The loop may share it between processes, and take it in parts."""

    @property
    def model(self) -> nn.Module: ...

    @property
    def config(self) -> TrainingConfig: ...

    def finish(self) -> None:
        """Sets what the model takes from the data after its last step, on the CPU."""

    def frames(self, item: Any) -> int: ...

    def training_batches(self, seed: int, first_step: int) -> Iterator[Sequence[Any]]: ...

    def validation_batch(self) -> Sequence[Any]: ...

    def largest_batch(self) -> Sequence[Any]: ...

    def collate(self, part: Sequence[Any], whole: Sequence[Any]) -> Any:
        """A named tuple of tensors on the CPU."""

    def losses(self, batch: Any) -> dict[str, Tensor]:
        """Named losses, of which `total` is minimized. Those of a batch's parts add up to the batch's."""

"""From a batch to this process's parts of it, on the device."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import torch

from edentts.model.training.task import Task


class Part(NamedTuple):
    tensors: Any
    weight: float  # 0 where a process has no share of a small batch, and runs only to keep in step


def split(items: Sequence[Any], frames: Callable[[Any], int], frames_at_once: int) -> list[list[Any]]:
    """Longest first, in parts of at most `frames_at_once` padded frames, or of one item."""
    parts: list[list[Any]] = []
    for item in sorted(items, key=frames, reverse=True):
        if not parts or frames(parts[-1][0]) * (len(parts[-1]) + 1) > frames_at_once:
            parts.append([])
        parts[-1].append(item)
    return parts


def to_device(tensors: Any, device: torch.device) -> Any:
    return type(tensors)(*(tensor.to(device, non_blocking=True) for tensor in tensors))


class Feeder:
    def __init__(self, task: Task, device: torch.device, frames_at_once: int, rank: int, processes: int) -> None:
        self.task, self.device, self.frames_at_once = task, device, frames_at_once
        self.rank, self.processes = rank, processes

    def parts(self, batch: Sequence[Any]) -> list[Part]:
        """On the host. A GPU copies from pinned memory without making the host wait."""
        share = batch[self.rank :: self.processes]
        parts = split(share or batch[:1], self.task.frames, self.frames_at_once)
        collated = [self.task.collate(part, batch) for part in parts]
        if self.device.type == "cuda":
            with torch.cuda.device(self.device):
                collated = [type(tensors)(*(each.pin_memory() for each in tensors)) for tensors in collated]
        return [Part(tensors, float(len(share) > 0)) for tensors in collated]

    def ahead(self, batches: Iterator[Sequence[Any]]) -> Iterator[list[Part]]:
        """The parts of each of an endless run of batches. A GPU's next ones are made while it works."""
        if self.device.type == "cpu":
            yield from map(self.parts, batches)
            return
        with ThreadPoolExecutor(1) as pool:
            pending = [pool.submit(lambda: self.parts(next(batches))) for _ in range(3)]
            while True:
                pending.append(pool.submit(lambda: self.parts(next(batches))))
                yield pending.pop(0).result()

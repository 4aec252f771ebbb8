"""The processes that train one model together. Alone, a process is rank 0 of 1."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, distributed

MEETING_PLACE = "EDENTTS_INIT_METHOD"


def under_torchrun() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ


def rank() -> int:
    return int(os.environ["RANK"]) if under_torchrun() else 0


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    if not under_torchrun():
        yield
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    backend, place = "nccl" if device.type == "cuda" else "gloo", os.environ.get(MEETING_PLACE, "env://")
    distributed.init_process_group(backend, place, world_size=int(os.environ["WORLD_SIZE"]), rank=rank())
    yield
    distributed.destroy_process_group()


def summed(tensor: Tensor) -> Tensor:
    if size() > 1:
        distributed.all_reduce(tensor)
    return tensor


def from_first(value: Any) -> Any:
    """Rank 0's value, so that machines need no shared disk."""
    values = [value]
    if size() > 1:
        distributed.broadcast_object_list(values)
    return values[0]

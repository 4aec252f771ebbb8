"""Finds out before the first step whether the largest batch fits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from edentts.model.errors import InputError
from edentts.model.training.hardware import memory_bytes

COPIES_IN_TRAINING = 4  # weights, gradients, and the optimizer's two averages


@contextmanager
def explaining_memory(frames_at_once: int, device: torch.device) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise InputError(
            f"{frames_at_once} frames at once do not fit in {device}'s {memory_bytes(device) / 1e9:.0f} GB; set "
            f"hardware.frames_at_once to {max(frames_at_once // 2, 64)} or less, which leaves the batch as it is"
        ) from None


def _weight_bytes(model: nn.Module) -> int:
    return sum(parameter.nbytes for parameter in model.parameters())


def rehearse(model: nn.Module, loss: Callable[[], Tensor], device: torch.device) -> None:
    """For a GPU: runs the largest part, with the optimizer's memory held back."""
    reserved = torch.empty(_weight_bytes(model) * (COPIES_IN_TRAINING - 2), dtype=torch.uint8, device=device)
    loss().backward()
    model.zero_grad()
    del reserved


def estimate(model: nn.Module, loss_of: Callable[[int], Tensor], items: int, available: int) -> None:
    """For a CPU, whose system kills a process that takes too much: scales up what one more item keeps for gradients."""

    def kept_bytes(count: int) -> int:
        sizes = {}

        def note(tensor: Tensor) -> Tensor:
            sizes[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
            return tensor.detach()

        with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
            loss_of(count)
        return sum(sizes.values())

    if items * (kept_bytes(2) - kept_bytes(1)) + COPIES_IN_TRAINING * _weight_bytes(model) > available:
        raise torch.OutOfMemoryError

"""Seed, step, validate, checkpoint, resume, distribute.

A step's batch, random draws and learning rate follow from the seed and the step's number alone, so a resumed run
equals an unbroken one. The host reads from the device only where it reports, every `LOG_EVERY` steps.
"""

import math
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from edentts.model.errors import require
from edentts.model.files import replacing
from edentts.model.layers.stack import blocks_of
from edentts.model.training import group, hardware, memory
from edentts.model.training.config import HardwareConfig
from edentts.model.training.feeding import Feeder, Part, split, to_device
from edentts.model.training.optimizer import Optimizer
from edentts.model.training.task import Task

CHECKPOINT_SECONDS = 20
WORK_PER_CHECKPOINT = 50  # a large model trains at least this many times as long as it saves
LOG_EVERY = 25


class Objective(nn.Module):
    """A task's losses as a module, which is what DistributedDataParallel wraps."""

    def __init__(self, task: Task, device: torch.device, precision: str) -> None:
        super().__init__()
        self.task, self.model, self.device, self.precision = task, task.model.to(device), device, precision

    def forward(self, tensors: Any) -> dict[str, Tensor]:
        with hardware.autocast(self.device, self.precision):
            return self.task.losses(to_device(tensors, self.device))


class Trainer:
    def __init__(self, task: Task, seed: int, config: HardwareConfig, checkpoint: Path) -> None:
        hardware.tune_process()
        self.task, self.seed, self.checkpoint = task, seed, checkpoint
        self.device = hardware.pick_device(config)
        self.precision = hardware.fastest_precision(self.device) if config.precision == "auto" else config.precision
        self.feeder = Feeder(
            task, self.device, hardware.frames_at_once(config, self.device), group.rank(), group.size()
        )
        self.objective: nn.Module = Objective(task, self.device, self.precision)
        self.optimizer = Optimizer(task.model, task.config, self.device, self.precision)
        self.step = 0
        self.history: list[dict[str, float]] = []
        self._try_largest_batch(config.processes)
        self._resume()
        if hardware.compiling_pays(config, self.device, task.config.steps):
            # Block by block: like blocks share their compiled code, so it takes seconds.
            for block in blocks_of(task.model):
                block.compile(dynamic=True)
        if group.size() > 1:
            self.objective = DistributedDataParallel(self.objective, broadcast_buffers=False)

    def run(self) -> Iterator[dict[str, float]]:
        """Trains to the end, and yields after each step the figures that it added to `history`, if any."""
        config = self.task.config
        batches = self.feeder.ahead(self.task.training_batches(self.seed, self.step))
        recent, save_at = [], time.monotonic() + CHECKPOINT_SECONDS
        while self.step < config.steps:
            recent.append(self.train_on(next(batches)))
            validating = self.step == config.steps or self.step % config.validate_every == 0
            if not validating and self.step % LOG_EVERY:
                yield {}
                continue
            figures = {"step": self.step, **_figures("train", recent), **(self._validate() if validating else {})}
            weights = torch.stack([parameter.detach().sum() for parameter in self.task.model.parameters()]).sum()
            require(
                all(map(math.isfinite, [*figures.values(), weights.item()])),
                f"training diverged by step {self.step}; lower learning_rate in params.yaml",
            )
            recent.clear()
            self.history.append(figures)
            # Reported first: a kill between the two then repeats a report, and never loses one.
            yield figures
            if (validating or time.monotonic() > save_at) and group.rank() == 0:
                began = time.monotonic()
                self._save()
                save_at = began + max(CHECKPOINT_SECONDS, WORK_PER_CHECKPOINT * (time.monotonic() - began))
        if group.rank() == 0:
            self.task.model.cpu().eval()
            with torch.no_grad(), torch.compiler.set_stance("force_eager"):
                self.task.finish()

    def train_on(self, parts: list[Part]) -> dict[str, Tensor]:
        # The CPU generator keeps only 32 bits of its seed.
        torch.manual_seed((self.seed * 1_000_003 + self.step + group.rank() * 2_654_435_761) % 2**32)
        with memory.explaining_memory(self.feeder.frames_at_once, self.device):
            losses = self.accumulate(parts)
            self.optimizer.step(self.step)
        self.step += 1
        return losses

    def accumulate(self, parts: list[Part]) -> dict[str, Tensor]:
        """Leaves the whole batch's gradients on the model, and returns this process's share of its losses."""
        self.objective.train()
        shares = []
        for part in parts:
            waiting = isinstance(self.objective, DistributedDataParallel) and part is not parts[-1]
            with self.objective.no_sync() if waiting else nullcontext():  # type: ignore[operator]
                losses = self.objective(part.tensors)
                # DistributedDataParallel averages gradients, and shares add up.
                self.optimizer.backward(losses["total"] * (part.weight * group.size()))
            shares.append({name: loss.detach() * part.weight for name, loss in losses.items()})
        return _added(shares)

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        torch.manual_seed(0)
        objective = Objective(self.task, self.device, self.precision).eval()
        with torch.compiler.set_stance("force_eager"):
            shares = [
                {name: loss * part.weight for name, loss in objective(part.tensors).items()}
                for part in self.feeder.parts(self.task.validation_batch())
            ]
        return _figures("val", [_added(shares)])

    def _try_largest_batch(self, processes_here: int) -> None:
        batch, limit = self.task.largest_batch(), self.feeder.frames_at_once
        part = split(batch[:: group.size()], self.task.frames, limit)[0]

        def loss_of(count: int) -> Tensor:
            return self.objective(self.task.collate(part[:1] * count, batch))["total"]

        self.objective.train()
        with memory.explaining_memory(min(limit, len(part) * self.task.frames(part[0])), self.device):
            if self.device.type == "cuda":
                memory.rehearse(self.task.model, lambda: loss_of(len(part)), self.device)
            else:
                available = hardware.memory_bytes(self.device) // processes_here
                memory.estimate(self.task.model, loss_of, len(part), available)

    def _save(self) -> None:
        model, optimizer = self.task.model.state_dict(), self.optimizer.state_dict()
        with replacing(self.checkpoint) as scratch, scratch.open("wb") as file:
            torch.save({"step": self.step, "history": self.history, "model": model, "optimizer": optimizer}, file)

    def _resume(self) -> None:
        found = group.rank() == 0 and self.checkpoint.exists()
        if state := group.from_first(found and torch.load(self.checkpoint, map_location="cpu", weights_only=True)):
            self.step, self.history = state["step"], state["history"]
            self.task.model.load_state_dict(state["model"])
            self.optimizer.load_state_dict(state["optimizer"])


def _added(losses: list[dict[str, Tensor]]) -> dict[str, Tensor]:
    return {name: torch.stack([each[name] for each in losses]).sum() for name in losses[0]}


def _figures(prefix: str, batches: list[dict[str, Tensor]]) -> dict[str, float]:
    """Means over the batches, of all processes' shares."""
    totals = _added(batches)
    means = group.summed(torch.stack(list(totals.values()))) / len(batches)
    return {f"{prefix}_{name}_loss": mean for name, mean in zip(totals, means.tolist(), strict=True)}

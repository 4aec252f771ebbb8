"""Seed, step, validate, checkpoint, resume.

A step's batch, random draws and learning rate follow from the seed and the step's number alone, so a resumed run
equals an unbroken one.
"""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from edentts.model.errors import require
from edentts.model.files import replacing
from edentts.model.stack import hidden_matrices
from edentts.model.training.config import HardwareConfig, TrainingConfig
from edentts.model.training.hardware import pick_device, tune_process, uses_bf16
from edentts.model.training.muon import Muon

CHECKPOINT_SECONDS = 20
LOG_EVERY = 25
DECAY_SHARE = 0.6


class Task(Protocol):
    @property
    def model(self) -> nn.Module: ...

    @property
    def config(self) -> TrainingConfig: ...

    def prepare(self) -> None:
        """Sets what the model takes from the data before its first step."""

    def finish(self) -> None:
        """The same after its last step, on the CPU."""

    def training_batches(self, seed: int, first_step: int) -> Iterator[Any]: ...

    def validation_batches(self) -> Iterator[Any]: ...

    def losses(self, batch: Any) -> dict[str, Tensor]:
        """Named losses, of which `total` is minimized."""


def learning_rate(config: TrainingConfig, step: int) -> float:
    warmup, decay = (step + 1) / config.warmup_steps, (config.steps - step) / (DECAY_SHARE * config.steps)
    return config.learning_rate * min(warmup, 1, decay)


def _means(prefix: str, losses: list[dict[str, Tensor]]) -> dict[str, float]:
    return {f"{prefix}_{name}_loss": torch.stack([each[name] for each in losses]).mean().item() for name in losses[0]}


class Trainer:
    def __init__(self, task: Task, seed: int, hardware: HardwareConfig, checkpoint: Path) -> None:
        tune_process()
        self.task, self.seed, self.checkpoint = task, seed, checkpoint
        self.device = pick_device(hardware)
        self.bf16 = uses_bf16(hardware, self.device)
        task.prepare()
        self.model = task.model.to(self.device)
        matrices = hidden_matrices(self.model)
        hidden = set(matrices)
        others = [parameter for parameter in self.model.parameters() if parameter not in hidden]
        self.optimizers = [
            Muon(matrices, task.config.learning_rate, task.config.weight_decay),
            torch.optim.AdamW(others, task.config.learning_rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        ]
        self.step = 0
        self.history: list[dict[str, float]] = []
        if checkpoint.exists():
            self._resume()

    def run(self) -> Iterator[dict[str, float]]:
        """Trains to the end, and yields after each step the figures that it added to `history`, if any."""
        config = self.task.config
        batches = self.task.training_batches(self.seed, self.step)
        recent, saved_at = [], time.monotonic()
        while self.step < config.steps:
            recent.append(self._train_on(next(batches)))
            last = self.step == config.steps
            validating = last or self.step % config.validate_every == 0
            if not validating and self.step % LOG_EVERY:
                yield {}
                continue
            figures = {"step": self.step, **_means("train", recent), **(self._validate() if validating else {})}
            require(
                all(map(math.isfinite, figures.values())) and all(p.isfinite().all() for p in self.model.parameters()),
                f"training diverged by step {self.step}; lower learning_rate in params.yaml",
            )
            recent.clear()
            self.history.append(figures)
            # Reported first: a kill between the two then repeats a report, and never loses one.
            yield figures
            if validating or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self._save()
                saved_at = time.monotonic()
        self.model.cpu().eval()
        with torch.no_grad():
            self.task.finish()

    def _losses(self, batch: Any) -> dict[str, Tensor]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            return self.task.losses(batch)

    def _train_on(self, batch: Any) -> dict[str, Tensor]:
        # The CPU generator keeps only 32 bits of its seed.
        torch.manual_seed((self.seed * 1_000_003 + self.step) % 2**32)
        self.model.train()
        losses = self._losses(batch)
        losses["total"].backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0, foreach=True)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(self.task.config, self.step)
            optimizer.step()
            optimizer.zero_grad()
        self.step += 1
        return {name: loss.detach() for name, loss in losses.items()}

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        torch.manual_seed(0)
        self.model.eval()
        return _means("val", [self._losses(batch) for batch in self.task.validation_batches()])

    def _save(self) -> None:
        state = {
            "step": self.step,
            "history": self.history,
            "model": self.model.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
        }
        with replacing(self.checkpoint) as scratch, scratch.open("wb") as file:
            torch.save(state, file)

    def _resume(self) -> None:
        state = torch.load(self.checkpoint, map_location=self.device, weights_only=True)
        self.step, self.history = state["step"], state["history"]
        self.model.load_state_dict(state["model"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)

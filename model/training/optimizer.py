"""From gradients to new weights. Nothing here makes the host wait for a GPU."""

from typing import Any

import torch
from torch import Tensor, nn

from edentts.model.layers.stack import hidden_matrices
from edentts.model.training.config import TrainingConfig
from edentts.model.training.muon import Muon

DECAY_SHARE = 0.6


def learning_rate(config: TrainingConfig, step: int) -> float:
    decay = (config.steps - step) / (DECAY_SHARE * config.steps) if config.optimizer == "muon" else 1
    return config.learning_rate * min((step + 1) / max(config.warmup_steps, 1), 1, decay)


class Optimizer:
    def __init__(self, model: nn.Module, config: TrainingConfig, device: torch.device, precision: str) -> None:
        self.config, self.parameters = config, list(model.parameters())
        self.scaler = torch.amp.GradScaler(device.type, enabled=precision == "fp16")
        rate, decay = config.learning_rate, config.weight_decay
        self.muon = None
        if config.optimizer == "adam":
            self.adam = torch.optim.AdamW(self.parameters, rate, weight_decay=decay, fused=True)
        else:
            matrices = hidden_matrices(model)
            hidden = set(matrices)
            others = [parameter for parameter in self.parameters if parameter not in hidden]
            self.adam = torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
            self.muon = Muon(matrices, rate, decay, torch.bfloat16 if precision == "bf16" else torch.float32)
        self._optimizers = [self.adam, self.muon] if self.muon else [self.adam]

    def backward(self, loss: Tensor) -> None:
        self.scaler.scale(loss).backward()

    def step(self, step: int) -> None:
        for optimizer in self._optimizers:
            self.scaler.unscale_(optimizer)
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(self.config, step)
        if self.muon:
            nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
            if self.scaler.is_enabled():
                # fp16 overflows now and then. The scaler would ask the GPU whether to skip Muon's step.
                for parameter in self.parameters:
                    torch.nan_to_num_(parameter.grad, 0, 0, 0)  # type: ignore[arg-type]
            self.muon.step()
        self.scaler.step(self.adam)
        self.scaler.update()
        for parameter in self.parameters:
            parameter.grad = None

    def state_dict(self) -> list[dict[str, Any]]:
        return [self.scaler.state_dict(), *(optimizer.state_dict() for optimizer in self._optimizers)]

    def load_state_dict(self, states: list[dict[str, Any]]) -> None:
        if states[0]:
            self.scaler.load_state_dict(states[0])
        for optimizer, state in zip(self._optimizers, states[1:], strict=True):
            optimizer.load_state_dict(state)

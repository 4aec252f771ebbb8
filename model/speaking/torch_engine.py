"""Speaks through torch, on the CPU or a GPU."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils import parametrize

from edentts.model.eden.alignment import length_mask
from edentts.model.eden.network import EdenTTS
from edentts.model.layers.stack import hidden_matrices
from edentts.model.speaking.cuda_graphs import Replayed
from edentts.model.training.hardware import PRECISIONS, autocast, fastest_precision
from edentts.model.vocoder.hifigan import HifiGan
from edentts.model.vocoder.network import Vocoder

WEIGHTS_WORTH_HALVING = 10**7  # a smaller model spends more on conversions than half precision saves
GPU_SHAPE_MULTIPLE = 32


class TorchEngine:
    def __init__(self, acoustic: EdenTTS, vocoder: Vocoder | HifiGan, device: torch.device) -> None:
        self._device = device
        self._acoustic, self._vocoder = acoustic.eval().to(device), vocoder.eval().to(device)
        for module in list(acoustic.modules()):
            if parametrize.is_parametrized(module):
                parametrize.remove_parametrizations(module, "weight")
        matrices = hidden_matrices(acoustic)
        large = sum(matrix.numel() for matrix in matrices) > WEIGHTS_WORTH_HALVING
        self.precision = fastest_precision(device) if large else "fp32"
        for matrix in matrices:
            matrix.data = matrix.data.to(PRECISIONS[self.precision])
        self._plan: Callable[..., tuple[Tensor, ...]] = acoustic.plan
        self._render: Callable[..., tuple[Tensor, ...]] = acoustic.render
        self.shape_multiple = 1
        if device.type == "cuda":
            self._plan, self._render = Replayed(self._plan, device), Replayed(self._render, device)
            self.shape_multiple = GPU_SHAPE_MULTIPLE

    @torch.no_grad()
    def durations(self, tokens: Sequence[int], speaker: int) -> np.ndarray:
        """[N], in steps."""
        return self._planned(tokens, speaker)[1][0, : len(tokens)].cpu().numpy()

    @torch.no_grad()
    def spectrogram(self, tokens: Sequence[int], speaker: int, scales: np.ndarray) -> np.ndarray:
        return self._rendered(tokens, speaker, scales)[0][0].cpu().numpy()

    @torch.no_grad()
    def speak(self, tokens: Sequence[int], speaker: int, scales: np.ndarray) -> np.ndarray:
        return self._vocoded(*self._rendered(tokens, speaker, scales))

    @torch.no_grad()
    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> np.ndarray:
        return self._vocoded(*(torch.tensor(each[None], device=self._device) for each in (mel, log_pitch)))

    def _mask(self, length: int) -> Tensor:
        return length_mask(torch.tensor([length]), length + -length % self.shape_multiple).to(self._device)

    def _planned(self, tokens: Sequence[int], speaker: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        mask, speakers = self._mask(len(tokens)), torch.tensor([speaker], device=self._device)
        padded = torch.tensor([[*tokens, *[0] * (mask.shape[1] - len(tokens))]], device=self._device)
        with autocast(self._device, self.precision):
            values, durations = self._plan(padded, speakers, mask)
        return values, durations, speakers, mask

    def _rendered(self, tokens: Sequence[int], speaker: int, scales: np.ndarray) -> tuple[Tensor, Tensor]:
        values, durations, speakers, token_mask = self._planned(tokens, speaker)
        durations[0, : len(tokens)] *= torch.tensor(scales, dtype=torch.float32, device=self._device)
        steps = max(int(durations.sum().ceil()), 1)
        with autocast(self._device, self.precision):
            mel, log_pitch = self._render(values, durations, speakers, token_mask, self._mask(steps))
        frames = steps * self._acoustic.config.frames_per_step
        return mel[:, :frames], log_pitch[:, :frames]

    def _vocoded(self, mel: Tensor, log_pitch: Tensor) -> np.ndarray:
        if isinstance(self._vocoder, HifiGan):
            return self._vocoder(mel)[0].cpu().numpy()
        # Seeded noise: the same text gives the same samples.
        return self._vocoder(mel, log_pitch, torch.Generator(self._device).manual_seed(0))[0].cpu().numpy()

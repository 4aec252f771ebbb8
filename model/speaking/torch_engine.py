"""Speaks through torch: on a GPU, and on a CPU for a large voice."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from edentts.model.eden.alignment import length_mask
from edentts.model.eden.network import EdenTTS
from edentts.model.layers.stack import hidden_matrices
from edentts.model.speaking.cuda_graphs import Replayed
from edentts.model.speaking.models import fold_weight_norm, is_large
from edentts.model.speaking.request import Request
from edentts.model.training.hardware import PRECISIONS, autocast, fastest_precision
from edentts.model.vocoder.hifigan import HifiGan
from edentts.model.vocoder.network import Vocoder

GPU_SHAPE_MULTIPLE, GPU_BATCH = 32, 16

Step = Callable[..., tuple[Tensor, ...]]


class TorchEngine:
    def __init__(self, acoustic: EdenTTS, vocoder: Vocoder | HifiGan, device: torch.device) -> None:
        self._device = device
        self._acoustic, self._vocoder = acoustic.eval().to(device), vocoder.eval().to(device)
        fold_weight_norm(acoustic)
        self.precision = fastest_precision(device) if is_large(acoustic) else "fp32"
        for matrix in hidden_matrices(acoustic):
            matrix.data = matrix.data.to(PRECISIONS[self.precision])
        self._for_many: tuple[Step, Step] = acoustic.plan, acoustic.render
        self._for_one: tuple[Step, Step] = self._for_many
        self.shape_multiple, self.batch = 1, 1
        if device.type == "cuda":
            self._for_one = Replayed(acoustic.plan, device), Replayed(acoustic.render, device)
            self.shape_multiple, self.batch = GPU_SHAPE_MULTIPLE, GPU_BATCH

    def durations(self, request: Request) -> np.ndarray:
        return self._planned([request])[1][0, : len(request.tokens)].cpu().numpy()

    def spectrogram(self, request: Request) -> np.ndarray:
        return self._rendered([request])[0][0].cpu().numpy()

    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> np.ndarray:
        return self._vocoded(*(torch.tensor(each, device=self._device).float() for each in (mel, log_pitch)))

    def speak(self, requests: Iterable[Request]) -> Iterator[np.ndarray]:
        # The first is not kept waiting by those after it.
        requests, size = iter(requests), 1
        while batch := list(itertools.islice(requests, size)):
            yield from itertools.starmap(self._vocoded, self._rendered(batch))
            size = self.batch

    def _mask(self, lengths: list[int]) -> Tensor:
        return length_mask(torch.tensor(lengths), max(lengths) + -max(lengths) % self.shape_multiple).to(self._device)

    def _padded(self, rows: list[np.ndarray], mask: Tensor) -> Tensor:
        return torch.tensor(np.stack([np.pad(row, (0, mask.shape[1] - len(row))) for row in rows]), device=self._device)

    @torch.no_grad()
    def _planned(self, requests: Sequence[Request]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        plan, _ = self._for_one if len(requests) == 1 else self._for_many
        mask = self._mask([len(request.tokens) for request in requests])
        tokens = self._padded([np.array(request.tokens, np.int64) for request in requests], mask)
        speakers = torch.tensor([request.speaker for request in requests], device=self._device)
        with autocast(self._device, self.precision):
            values, durations = plan(tokens, speakers, mask)
        return values, durations, speakers, mask

    @torch.no_grad()
    def _rendered(self, requests: Sequence[Request]) -> list[tuple[Tensor, Tensor]]:
        _, render = self._for_one if len(requests) == 1 else self._for_many
        values, durations, speakers, token_mask = self._planned(requests)
        durations = durations * self._padded([request.scales for request in requests], token_mask)
        steps = self._acoustic.count_steps(durations).tolist()
        with autocast(self._device, self.precision):
            mels, log_pitches = render(values, durations, speakers, token_mask, self._mask(steps))
        frames = [count * self._acoustic.config.frames_per_step for count in steps]
        return [(mels[row, :count], log_pitches[row, :count]) for row, count in enumerate(frames)]

    @torch.no_grad()
    def _vocoded(self, mel: Tensor, log_pitch: Tensor) -> np.ndarray:
        return self._vocoder(mel[None], log_pitch[None])[0].cpu().numpy()

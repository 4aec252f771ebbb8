"""The ripple that a voice's harmonics leave in a mel frame."""

import math

import torch
from torch import Tensor, nn

from edentts.model.audio.config import MelConfig

LOG_PITCH_RANGE = (math.log(40), math.log(1000))
PITCHES = 1024
VALLEY = 0.1  # breath and jitter keep real valleys this far above zero


class HarmonicRipple(nn.Module):
    """Looks up the log mel of a flat harmonic comb, so that no network has to learn where harmonics fall."""

    table: Tensor

    def __init__(self, mel: MelConfig) -> None:
        super().__init__()
        self.mel = mel
        self.register_buffer("table", torch.zeros(PITCHES, mel.bands))

    def tabulate(self, mel_filters: Tensor) -> None:
        spacing = torch.linspace(*LOG_PITCH_RANGE, PITCHES).exp()[:, None] * self.mel.fft_size / self.mel.sample_rate
        bins = torch.arange(mel_filters.shape[1])
        below = (bins / spacing).floor().clamp(min=1) * spacing
        comb = _hann_lobe(bins - below) + _hann_lobe(bins - below - spacing)
        comb = comb / comb.mean(1, keepdim=True)
        bands = comb @ (mel_filters / mel_filters.sum(1, keepdim=True).clamp(min=1e-9)).T
        self.table.copy_(torch.log((bands + VALLEY) / (1 + VALLEY)))

    def forward(self, log_pitch: Tensor) -> Tensor:
        """[...] to [..., M]"""
        low, high = LOG_PITCH_RANGE
        rows = ((log_pitch - low) * ((PITCHES - 1) / (high - low))).round().long().clamp(0, PITCHES - 1)
        return nn.functional.embedding(rows, self.table)


def _hann_lobe(bins: Tensor) -> Tensor:
    return (torch.sinc(bins) + (torch.sinc(bins - 1) + torch.sinc(bins + 1)) / 2).abs()

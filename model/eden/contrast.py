"""Gives a predicted mel back the contrast that averaging took from it."""

import torch
from torch import Tensor, nn

from edentts.model.audio.scales import MEL_FLOOR, cepstral_basis

MAX_GAIN = 2.0


class Contrast(nn.Module):
    """Scales each cepstral coefficient to the spread that it has in the speaker's recordings (global variance).

    A regression loss predicts the middle of all the ways to say a sound, which is muffled.
    """

    basis: Tensor
    centres: Tensor
    gains: Tensor

    def __init__(self, speakers: int, bands: int) -> None:
        super().__init__()
        self.register_buffer("basis", cepstral_basis(bands), persistent=False)
        self.register_buffer("centres", torch.zeros(speakers, bands))
        self.register_buffer("gains", torch.ones(speakers, bands))

    def calibrate(self, speaker: int, real: Tensor, predicted: Tensor) -> None:
        """From two sets of frames, each [T, M]."""
        real_spread, predicted_spread = ((each @ self.basis).std(0) for each in (real.clamp(min=MEL_FLOOR), predicted))
        self.centres[speaker] = predicted.mean(0)
        self.gains[speaker] = (real_spread / predicted_spread.clamp(min=1e-6)).clamp(1, MAX_GAIN)

    def forward(self, mel: Tensor, speakers: Tensor) -> Tensor:
        """[B, T, M] and [B]"""
        centre = self.centres[speakers][:, None]
        return ((mel - centre) @ self.basis * self.gains[speakers][:, None]) @ self.basis.T + centre

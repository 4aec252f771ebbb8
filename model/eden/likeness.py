"""How much each step sounds like each token."""

import torch
from torch import Tensor, nn

from edentts.model.audio.scales import MEL_FLOOR, cepstral_basis

CEPSTRA = 16


class Likeness(nn.Module):
    """A Gaussian over a frame's broad shape for each token, as in an HMM aligner.

    Attention alone can agree with the mel encoder on a sharp diagonal that lies a sound or two off. A token that must
    also resemble its frames cannot.
    """

    projection: Tensor
    centre: Tensor

    def __init__(self, width: int, bands: int) -> None:
        super().__init__()
        self.to_mean = nn.Linear(width, CEPSTRA)
        nn.init.zeros_(self.to_mean.weight)  # a flat start: at first every token sounds the same
        nn.init.zeros_(self.to_mean.bias)
        self.register_buffer("projection", cepstral_basis(bands)[:, :CEPSTRA].clone())
        self.register_buffer("centre", torch.zeros(bands))

    def standardize_on(self, frames: Tensor) -> None:
        frames = frames.clamp(min=MEL_FLOOR)
        self.centre.copy_(frames.mean(0))
        self.projection /= (frames @ self.projection).std(0)

    def forward(self, text: Tensor, mel: Tensor) -> Tensor:
        """[B, N, C] and [B, S, frames, M] to log-likelihoods [B, N, S], up to a constant."""
        means, cepstra = self.to_mean(text), (mel.clamp(min=MEL_FLOOR).mean(2) - self.centre) @ self.projection
        return means @ cepstra.mT - (means.square().sum(2)[:, :, None] + cepstra.square().sum(2)[:, None]) / 2

"""Corrects how fast a predicted voice moves: its spectrum is too sluggish, and its pitch trembles."""

import torch
from torch import Tensor
from torch.nn import functional

SPECTRUM_FRAMES, PITCH_FRAMES = 3.0, 1.5  # standard deviations


def blurred(frames: Tensor, mask: Tensor | None, deviation: float) -> Tensor:
    """[B, T, C], averaged over time by a Gaussian that sees neither padding nor past the ends."""
    reach = round(3 * deviation)
    kernel = (-((torch.arange(-reach, reach + 1, device=frames.device) / deviation) ** 2) / 2).exp()[:, None]
    present = torch.ones_like(frames[..., :1]) if mask is None else mask.to(frames.dtype)
    total, weight = (
        functional.conv2d(each[:, None], kernel[None, None], padding=(reach, 0))[:, 0]
        for each in (frames * present, present)
    )
    return total / weight.clamp(min=1e-6)


def sharpened(mel: Tensor, mask: Tensor | None, strength: float) -> Tensor:
    """Unsharp masking in time. Regression averages over where a sound may begin, which rounds every edge."""
    return mel + strength * (mel - blurred(mel, mask, SPECTRUM_FRAMES))


def steadied(pitch: Tensor, mask: Tensor | None) -> Tensor:
    """Each frame's pitch is predicted by itself, and the small errors between them sound hoarse."""
    return blurred(pitch, mask, PITCH_FRAMES)

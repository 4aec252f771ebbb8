"""The scales on which networks see mels and pitch."""

import torch
from torch import Tensor

MEL_FLOOR = -10.0


def scale_mel(mel: Tensor) -> Tensor:
    return (mel.clamp(min=MEL_FLOOR) + 5) / 2


def unscale_mel(scaled: Tensor) -> Tensor:
    return scaled * 2 - 5


def scale_pitch(log_pitch: Tensor) -> Tensor:
    return (log_pitch - 5.2) * 4


def unscale_pitch(scaled: Tensor) -> Tensor:
    return scaled / 4 + 5.2


def cepstral_basis(bands: int) -> Tensor:
    """The orthonormal DCT: `mel @ basis` runs from a frame's broadest shape to its finest detail."""
    basis = torch.cos(torch.pi / bands * (torch.arange(bands)[:, None] + 0.5) * torch.arange(bands))
    return basis / basis.norm(dim=0)

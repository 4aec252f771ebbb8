"""The vocoder's sources and filter shapes, which have no weights."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from edentts.model.audio.config import MelConfig
from edentts.model.vocoder.fourier import Fourier

PULSE_HALF_WIDTH = 8.0
WARP_HZ = 900
NOISE_FRAMES = 128


class Pulses(nn.Module):
    ramps: Tensor

    def __init__(self, mel: MelConfig) -> None:
        super().__init__()
        self.sample_rate = mel.sample_rate
        ramps = triangles((torch.arange(mel.hop) + 0.5) / mel.hop + 0.5, 3)
        self.register_buffer("ramps", torch.stack([ramps, ramps.cumsum(1)]), persistent=False)

    def forward(self, log_pitch: Tensor, phase: Tensor | int = 0) -> Tensor:
        """[B, T] to [B, T × hop] of band-limited pulses with unit power. The pitch glides from frame to frame."""
        rate = log_pitch.exp() / self.sample_rate  # in cycles a sample
        rate = torch.cat([rate[:, :1], rate, rate[:, -1:]], 1)
        neighbours = torch.stack([rate[:, :-2], rate[:, 1:-1], rate[:, 2:]], 2)
        rate, cycles = neighbours @ self.ramps[0], neighbours @ self.ramps[1]
        # Only the sum over frames grows long enough to need float64.
        turns = cycles[..., -1:].double()
        start = turns.cumsum(1) - turns
        cycles = cycles + ((start - start.floor()).float() + phase)
        angle = ((cycles - (cycles + 0.5).floor()).abs() / rate).clamp(1e-4, PULSE_HALF_WIDTH) * torch.pi
        window = 0.5 + 0.5 * torch.cos(angle * (1 / PULSE_HALF_WIDTH))
        return (torch.sin(angle) * window / (angle * rate.sqrt())).flatten(1)


def looped_noise(hop: int) -> Tensor:
    """[2, frames, F]: the spectra of white noise whose end runs into its start. It is the same on every machine."""
    noise = torch.tensor(np.random.RandomState(0).uniform(-(3**0.5), 3**0.5, NOISE_FRAMES * hop), dtype=torch.float32)
    wrapped = functional.pad(noise[None], (hop, hop), "circular")
    return torch.cat(Fourier(hop).analyse(wrapped))[:, 1:-1].contiguous()


def triangles(points: Tensor, knots: int) -> Tensor:
    """[knots, points]: linear interpolation from evenly spaced knots to points given in knots."""
    return (1 - (points.clamp(0, knots - 1) - torch.arange(knots)[:, None]).abs()).clamp(min=0)


def band_shapes(bands: int, mel: MelConfig) -> Tensor:
    """[bands, F]: each band's share of each frequency bin. Bands are narrower where hearing is finer."""
    warped = torch.log1p(torch.fft.rfftfreq(mel.fft_size, 1 / mel.sample_rate) / WARP_HZ)
    return triangles(warped / warped[-1] * (bands - 1), bands)


def minimum_phase(log_magnitude: Tensor) -> Tensor:
    """[..., F] to the phase of the causal filter with the least delay. It is linear in its input."""
    cepstrum = torch.fft.irfft(log_magnitude)
    size = cepstrum.shape[-1]
    return 2 * torch.fft.rfft(cepstrum[..., : size // 2], size).imag

"""The vocoder's signal processing, which has no weights."""

import torch
from torch import Tensor
from torch.nn import functional

from edentts.model.audio.config import MelConfig

PULSE_HALF_WIDTH = 8
WARP_HZ = 900


def pulse_train(log_pitch: Tensor, mel: MelConfig) -> Tensor:
    """[B, T] to [B, T × hop] of band-limited pulses with unit power."""
    hertz = functional.interpolate(log_pitch[:, None].exp(), scale_factor=mel.hop, mode="linear")[:, 0]
    period = mel.sample_rate / hertz
    cycles = period.reciprocal().cumsum(1, dtype=torch.float64)
    distance = ((cycles - cycles.round()).float() * period).abs().clamp(1e-4, PULSE_HALF_WIDTH) * torch.pi
    window = 0.5 + 0.5 * torch.cos(distance / PULSE_HALF_WIDTH)
    return torch.sin(distance) / distance * window * period.sqrt()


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


def short_time_spectra(source: Tensor, hop: int) -> Tensor:
    """[..., T × hop] to [..., T, F]: Hann frames of two hops, with two more hops for a filter to ring in."""
    frames = functional.pad(source, (hop // 2, hop // 2)).unfold(-1, 2 * hop, hop)
    return torch.fft.rfft(frames * torch.hann_window(2 * hop, device=source.device), 4 * hop)


def overlap_add(spectra: Tensor, hop: int) -> Tensor:
    """The inverse of `short_time_spectra`, for [B, T, F]."""
    quarters = torch.fft.irfft(spectra).unflatten(2, (4, hop)).unbind(2)
    summed = functional.pad(quarters[0], (0, 0, 0, 3))
    for delay in (1, 2, 3):
        summed = summed + functional.pad(quarters[delay], (0, 0, delay, 3 - delay))
    return summed.flatten(1)[:, hop // 2 : hop // 2 + spectra.shape[1] * hop]

"""Other speakers, rooms and microphones, and clips with no speech, all made from log mels [B, T, M]."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from edentts.model.audio.scales import cepstral_basis
from edentts.model.recognizer.config import FRAMES, MEL

DIGITAL_SILENCE = math.log(1e-5)
STRETCH, SHIFT, WARP = 0.25, 0.2, 0.08  # the most, as shares of half an axis
COLOURING = 1.5
NOISE_DEPTHS = (2.0, 10.0)  # nats below the clip's loudest cell
MASKED_FRAMES, MASKED_BANDS = 12, 6
QUIET_FRAMES = 15


def white_noise(mel_filters: Tensor) -> Tensor:
    """The log mel of ten seconds of it, about zero."""
    samples = torch.randn(10 * MEL.sample_rate, generator=torch.Generator().manual_seed(0))
    spectra = torch.fft.rfft(samples.unfold(0, MEL.fft_size, MEL.hop) * torch.hann_window(MEL.fft_size))
    mel = (spectra.abs() @ mel_filters.T).log()
    return mel - mel.mean()


def _uniform(mel: Tensor, low: float, high: float) -> Tensor:
    """[B, 1, 1]"""
    return torch.empty_like(mel[:, :1, :1]).uniform_(low, high)


def _colour(mel: Tensor) -> Tensor:
    """[B, 1, M]: a smooth frequency response."""
    shapes = cepstral_basis(MEL.bands)[:, 1:6].T.to(mel.device)
    return torch.randn_like(mel[:, :1, : len(shapes)]) @ shapes


def _span(mel: Tensor, axis: int, longest: float) -> Tensor:
    """A mask that is true on one run of frames (axis 1) or bands (axis 2) of each clip."""
    size, length = mel.shape[axis], _uniform(mel, 0, longest)
    places = torch.arange(size, device=mel.device).view((-1, 1) if axis == 1 else -1)
    places = places - _uniform(mel, 0, 1) * (size - length)
    return (places >= 0) & (places < length)


def _mixed(a: Tensor, b: Tensor) -> Tensor:
    return torch.logaddexp(2 * a, 2 * b) / 2


def _noise(mel: Tensor, white: Tensor) -> Tensor:
    starts = torch.randint(len(white) - FRAMES, (len(mel), 1), device=mel.device)
    return white[starts + torch.arange(FRAMES, device=mel.device)] + _colour(mel) * _uniform(mel, 0, 6)


def varied(mel: Tensor, white: Tensor) -> Tensor:
    """Another pace, place, vocal tract and frequency response, with noise added and a gap in each axis."""
    times, bands = (torch.linspace(-1, 1, size, device=mel.device) for size in mel.shape[1:])
    times = times[:, None] * _uniform(mel, -STRETCH, STRETCH).exp() + _uniform(mel, -SHIFT, SHIFT)
    bands = bands + (bands + 1) * _uniform(mel, -WARP, WARP)
    grid = torch.stack(torch.broadcast_tensors(bands, times), 3)
    mel = functional.grid_sample(mel[:, None], grid, padding_mode="border", align_corners=True)[:, 0]
    mel = mel + COLOURING * _colour(mel)
    noise = _noise(mel, white)
    loudest = [each.amax((1, 2), keepdim=True) for each in (mel, noise)]
    mel = _mixed(mel, noise + loudest[0] - loudest[1] - _uniform(mel, *NOISE_DEPTHS))
    gaps = _span(mel, 1, MASKED_FRAMES) | _span(mel, 2, MASKED_BANDS)
    return torch.where(gaps, mel.mean((1, 2), keepdim=True), mel)


def speechless(mel: Tensor, white: Tensor) -> Tensor:
    """Each clip's own background, or noise; some with a hum, a click or a puff, and some cut short."""
    levels = mel.logsumexp(2)
    quietest = levels.masked_fill(mel.amax(2) < DIGITAL_SILENCE + 1, torch.inf).argsort(1)
    picks = quietest.gather(1, torch.randint(QUIET_FRAMES, levels.shape, device=mel.device))
    background = mel.take_along_dim(picks[..., None], 1)
    background = (background + background.roll(1, 1)) / 2  # neighbouring frames overlap

    def sometimes() -> Tensor:
        return _uniform(mel, 0, 1) < 0.35

    times = torch.linspace(-0.5, 0.5, FRAMES, device=mel.device)[:, None]

    def in_the_middle(longest: float) -> Tensor:
        """[B, T, 1]: 0 there, and steeply less outside. A recognizer's second is centred on its sound."""
        outside = (times - _uniform(mel, -0.05, 0.05)).abs() - _uniform(mel, 0, longest / 2)
        return -outside.clamp(min=0) * _uniform(mel, 2.5, 6.5).exp()

    sound = torch.where(sometimes(), _noise(mel, white), background)
    loudest = sound.amax((1, 2), keepdim=True)
    hum = _uniform(mel, 0, 8) - (torch.arange(MEL.bands, device=mel.device) - _uniform(mel, 0, 6).square()).abs() * 3
    sound = torch.where(sometimes(), _mixed(sound, loudest + hum), sound)
    puff = _noise(mel, white) + in_the_middle(0.15)
    puff = puff - puff.amax((1, 2), keepdim=True) + loudest + _uniform(mel, 0, 8)
    sound = torch.where(sometimes(), _mixed(sound, puff), sound)
    return sound + in_the_middle(1) * (_uniform(mel, 0, 1) < 0.6)

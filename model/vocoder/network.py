"""A source-filter vocoder: a small network shapes one filter for a pulse train and one for noise."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from edentts.model.audio.config import MelConfig
from edentts.model.audio.harmonics import HarmonicRipple
from edentts.model.audio.scales import scale_mel, scale_pitch, unscale_mel
from edentts.model.layers.stack import Stack
from edentts.model.vocoder import synthesis
from edentts.model.vocoder.config import VocoderConfig
from edentts.model.vocoder.fourier import Fourier

MAX_LOG_GAIN = 6.0

Spectrum = tuple[Tensor, Tensor]  # real and imaginary


class Vocoder(nn.Module):
    mel_to_envelope: Tensor
    to_log_gain: Tensor
    to_phase: Tensor
    to_detail: Tensor
    noise: Tensor

    def __init__(self, config: VocoderConfig, mel: MelConfig) -> None:
        super().__init__()
        self.mel, self.purity = mel, config.purity
        bands = config.envelope_bands
        self.ripple = HarmonicRipple(mel)
        self.stack = Stack(3 * mel.bands + 1, config.stack)
        self.to_corrections = nn.Linear(config.stack.width, 2 * bands)
        nn.init.zeros_(self.to_corrections.weight)
        self.to_corrections.bias.data = torch.tensor([0.0, -1.0]).repeat_interleave(bands)
        shapes = synthesis.band_shapes(bands, mel)
        self.register_buffer("mel_to_envelope", torch.zeros(mel.bands, bands))
        self.register_buffer("to_log_gain", shapes, persistent=False)
        self.register_buffer("to_phase", synthesis.minimum_phase(shapes), persistent=False)
        smoothing = nn.functional.avg_pool1d(torch.eye(mel.bands), 7, 1, 3, count_include_pad=False)
        self.register_buffer("to_detail", torch.eye(mel.bands) - smoothing, persistent=False)
        self.register_buffer("noise", synthesis.looped_noise(mel.hop), persistent=False)
        self.pulses, self.fourier = synthesis.Pulses(mel), Fourier(mel.hop)

    def tabulate(self, mel_filters: Tensor) -> None:
        """Starts both filters from the smoothed mel, so that training only has corrections to learn."""
        self.ripple.tabulate(mel_filters)
        bins = torch.arange(mel_filters.shape[1], dtype=torch.float32)
        mel_centres = mel_filters @ bins / mel_filters.sum(1).clamp(min=1e-9)
        band_centres = self.to_log_gain @ bins / self.to_log_gain.sum(1).clamp(min=1e-9)
        nearest = (mel_centres[:, None] - band_centres).abs().argmin(0)
        self.mel_to_envelope.copy_((-((torch.arange(self.mel.bands)[:, None] - nearest) ** 2) / 4).softmax(0))
        self.mel_to_envelope[self.mel_to_envelope < 1e-6] = 0

    def forward(self, mel: Tensor, log_pitch: Tensor) -> Tensor:
        """[B, T, M] and [B, T] to [B, T × hop]. The same input gives the same samples."""
        frames = torch.arange(log_pitch.shape[1], device=log_pitch.device)[None]
        return self._sound(self._filters(mel, log_pitch, self.purity), log_pitch, frames, 0)

    def take(self, mel: Tensor, log_pitch: Tensor) -> Tensor:
        """As `forward`, twice over, each time with other noise and pulses that start elsewhere: [2, B, T × hop]."""
        filters, (batch, length) = self._filters(mel, log_pitch, 0), log_pitch.shape
        starts = torch.randint(synthesis.NOISE_FRAMES // 2, (2, batch, 1), device=mel.device)
        starts[1] = starts[0] + synthesis.NOISE_FRAMES // 2
        frames, phases = starts + torch.arange(length, device=mel.device), torch.rand(2, batch, 1, 1, device=mel.device)
        return torch.stack([self._sound(filters, log_pitch, frames[take], phases[take]) for take in range(2)])

    def _filters(self, mel: Tensor, log_pitch: Tensor, purity: float) -> tuple[Spectrum, Spectrum]:
        """For the pulses, and for the noise."""
        scaled, ripple = scale_mel(mel), self.ripple(log_pitch)
        with torch.autocast(mel.device.type, enabled=False):
            # Where the mel's fine structure follows the ripple, the band is voiced.
            agreement = scaled @ self.to_detail * ripple
        hidden = self.stack(torch.cat([scaled, ripple, 2 * agreement, scale_pitch(log_pitch)[..., None]], dim=2))
        with torch.autocast(mel.device.type, enabled=False):
            smoothed = unscale_mel(scaled) @ self.mel_to_envelope
            voiced, unvoiced = self.to_corrections(hidden).chunk(2, dim=2)
            if purity:  # training adds noise to vowels, to hedge against errors in the recordings' pitch
                unvoiced = unvoiced - purity * (voiced - unvoiced).relu()
            return self._response(smoothed + voiced), self._response(smoothed + unvoiced)

    def _response(self, envelope: Tensor) -> Spectrum:
        envelope = envelope.clamp(max=MAX_LOG_GAIN)
        gain, phase = (envelope @ self.to_log_gain).exp(), envelope @ self.to_phase
        return gain * phase.cos(), gain * phase.sin()

    def _sound(
        self, filters: tuple[Spectrum, Spectrum], log_pitch: Tensor, noise_frames: Tensor, phase: Tensor | int
    ) -> Tensor:
        rows = noise_frames % synthesis.NOISE_FRAMES
        with torch.autocast(log_pitch.device.type, enabled=False):
            pulses = _product(self.fourier.analyse(self.pulses(log_pitch, phase)), filters[0])
            noise = _product((embedding(rows, self.noise[0]), embedding(rows, self.noise[1])), filters[1])
            return self.fourier.synthesize(pulses[0] + noise[0], pulses[1] + noise[1])


def _product(a: Spectrum, b: Spectrum) -> Spectrum:
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]

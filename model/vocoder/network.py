"""A source-filter vocoder: a small network shapes one filter for a pulse train and one for noise."""

import torch
from torch import Tensor, nn

from edentts.model.audio.config import MelConfig
from edentts.model.audio.harmonics import HarmonicRipple
from edentts.model.audio.scales import scale_mel, scale_pitch, unscale_mel
from edentts.model.layers.stack import Stack
from edentts.model.vocoder import synthesis
from edentts.model.vocoder.config import VocoderConfig

MAX_LOG_GAIN = 6.0


class Vocoder(nn.Module):
    mel_to_envelope: Tensor
    to_log_gain: Tensor
    to_phase: Tensor

    def __init__(self, config: VocoderConfig, mel: MelConfig) -> None:
        super().__init__()
        self.mel = mel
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

    def tabulate(self, mel_filters: Tensor) -> None:
        """Starts both filters from the smoothed mel, so that training only has corrections to learn."""
        self.ripple.tabulate(mel_filters)
        bins = torch.arange(mel_filters.shape[1], dtype=torch.float32)
        mel_centres = mel_filters @ bins / mel_filters.sum(1).clamp(min=1e-9)
        band_centres = self.to_log_gain @ bins / self.to_log_gain.sum(1).clamp(min=1e-9)
        nearest = (mel_centres[:, None] - band_centres).abs().argmin(0)
        self.mel_to_envelope.copy_((-((torch.arange(self.mel.bands)[:, None] - nearest) ** 2) / 4).softmax(0))
        self.mel_to_envelope[self.mel_to_envelope < 1e-6] = 0

    def forward(self, mel: Tensor, log_pitch: Tensor, generator: torch.Generator | None = None) -> Tensor:
        """[B, T, M] and [B, T] to [B, T × hop]."""
        scaled, ripple = scale_mel(mel), self.ripple(log_pitch)
        # Where the mel's fine structure follows the ripple, the band is voiced.
        agreement = (scaled - torch.nn.functional.avg_pool1d(scaled, 7, 1, 3, count_include_pad=False)) * ripple
        hidden = self.stack(torch.cat([scaled, ripple, 2 * agreement, scale_pitch(log_pitch)[..., None]], dim=2))
        with torch.autocast(mel.device.type, enabled=False):
            corrections = self.to_corrections(hidden).unflatten(2, (2, -1)).permute(2, 0, 1, 3)
            envelopes = (corrections + unscale_mel(scaled) @ self.mel_to_envelope).clamp(max=MAX_LOG_GAIN).contiguous()
            pulses = synthesis.pulse_train(log_pitch, self.mel)
            noise = (torch.rand(pulses.shape, generator=generator, device=mel.device) - 0.5) * 12**0.5
            sources = synthesis.short_time_spectra(torch.stack([pulses, noise]), self.mel.hop)
            gain, phase = (envelopes @ self.to_log_gain).exp(), envelopes @ self.to_phase
            voiced, unvoiced = torch.complex(gain * phase.cos(), gain * phase.sin()) * sources
            return synthesis.overlap_add(voiced + unvoiced, self.mel.hop)

"""From time-aligned text features to a mel spectrogram and pitch."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from edentts.model.audio.config import MelConfig
from edentts.model.audio.harmonics import HarmonicRipple
from edentts.model.audio.scales import scale_mel, scale_pitch, unscale_mel, unscale_pitch
from edentts.model.eden.config import EdenConfig
from edentts.model.eden.motion import sharpened, steadied
from edentts.model.layers.primitives import Convolution
from edentts.model.layers.stack import Stack

RIDGE = 1e-3


class Decoded(NamedTuple):
    mels: list[Tensor]  # each [B, T, M]: before the postnet if there is one, and the result
    hidden: Tensor  # [B, S, C]
    log_pitch: Tensor  # [B, T]


class Decoder(nn.Module):
    pitch_readout: Tensor

    def __init__(self, config: EdenConfig, mel: MelConfig) -> None:
        super().__init__()
        self.bands, self.frames = mel.bands, config.frames_per_step
        self.sharpening, self.steady_pitch = config.sharpening, config.steady_pitch
        self.stack = Stack(config.embedding, config.decoder)
        self.ripple = HarmonicRipple(mel) if config.harmonics else None
        self.to_frames = nn.Linear(
            config.decoder.width, self.frames * (2 * mel.bands + 1 if self.ripple else mel.bands)
        )
        if not self.ripple:
            self.register_buffer("pitch_readout", torch.zeros(config.decoder.width + 1, self.frames))
        self.postnet = Stack(mel.bands, config.postnet, nn.Tanh) if config.postnet else None
        if config.postnet:
            self.to_residual = Convolution(config.postnet.width, mel.bands, config.postnet.kernel)

    def forward(
        self, aligned: Tensor, step_mask: Tensor | None, true_log_pitch: Tensor | None = None, sharpen: bool = True
    ) -> Decoded:
        mask = None if step_mask is None else step_mask[..., None]
        hidden = self.stack(aligned, mask)
        frames = self.to_frames(hidden).float().unflatten(2, (self.frames, -1)).flatten(1, 2)
        mask = None if mask is None else mask[:, :, None].expand(-1, -1, self.frames, -1).flatten(1, 2)
        if self.ripple:
            envelope, depth, pitch = frames.split([self.bands, self.bands, 1], dim=2)
        else:
            envelope, readout = frames, (hidden.detach() @ self.pitch_readout[:-1]).float() + self.pitch_readout[-1]
            pitch = readout.flatten(1)[..., None]
        if true_log_pitch is None:
            with torch.autocast(frames.device.type, enabled=False):
                envelope = sharpened(envelope, mask, self.sharpening) if sharpen and self.sharpening else envelope
                pitch = steadied(pitch, mask) if self.steady_pitch else pitch
        mel, log_pitch = unscale_mel(envelope), unscale_pitch(pitch[..., 0])
        if self.ripple:
            # True pitch only places the harmonics. Fed to the stack, it would stand in for the alignment.
            mel = mel + depth * self.ripple(log_pitch if true_log_pitch is None else true_log_pitch)
        if not self.postnet:
            return Decoded([mel], hidden, log_pitch)
        return Decoded([mel, mel + self.to_residual(self.postnet(scale_mel(mel), mask), mask)], hidden, log_pitch)

    def fit_pitch_readout(self, hidden: Tensor, log_pitch: Tensor) -> None:
        """From [S, C] and [T], by least squares. A model that never learned pitch can then drive any vocoder."""
        features = nn.functional.pad(hidden, (0, 1), value=1).double()
        gram = features.T @ features
        gram.diagonal()[:-1] *= 1 + RIDGE
        gram.diagonal().add_(RIDGE)
        targets = scale_pitch(log_pitch).view(len(hidden), -1).double()
        self.pitch_readout.copy_(torch.linalg.solve(gram, features.T @ targets))

"""The Eden-TTS network."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from edentts.model.audio.config import MelConfig
from edentts.model.audio.harmonics import HarmonicRipple
from edentts.model.audio.scales import scale_mel, unscale_mel, unscale_pitch
from edentts.model.eden import alignment
from edentts.model.eden.config import EdenConfig
from edentts.model.eden.contrast import Contrast
from edentts.model.eden.likeness import Likeness
from edentts.model.stack import Stack


class Batch(NamedTuple):
    tokens: Tensor  # [B, N]
    token_counts: Tensor  # [B]
    speakers: Tensor  # [B]
    mel: Tensor  # [B, T, M]
    log_pitch: Tensor  # [B, T]
    step_counts: Tensor  # [B]
    energy_weights: Tensor  # [B, N, S]


class Reconstruction(NamedTuple):
    mel: Tensor
    log_pitch: Tensor
    log_guided: Tensor
    path_scores: Tensor  # [B, N, S], for the forward-sum loss
    monotonic: Tensor
    durations: Tensor  # [B, N], in steps
    predicted_log_durations: Tensor  # ln(1 + steps)


class EdenTTS(nn.Module):
    def __init__(self, config: EdenConfig, mel: MelConfig, symbols: int, speakers: int) -> None:
        super().__init__()
        self.config = config
        width, frames = config.text_encoder.width, config.frames_per_step
        self.symbol_table = nn.Embedding(symbols, width)
        self.speaker_table = nn.Embedding(speakers, width)
        nn.init.zeros_(self.speaker_table.weight)
        self.text_encoder = Stack(width, config.text_encoder)
        self.mel_encoder = Stack(frames * mel.bands, config.mel_encoder)
        self.to_keys = nn.Linear(width, config.mel_encoder.width)
        self.duration_predictor = Stack(width, config.duration_predictor)
        self.to_log_duration = nn.Linear(config.duration_predictor.width, 1)
        self.decoder = Stack(width, config.decoder)
        self.to_frames = nn.Linear(config.decoder.width, frames * (2 * mel.bands + 1))
        self.ripple = HarmonicRipple(mel)
        self.likeness = Likeness(width, mel.bands)
        self.contrast = Contrast(speakers, mel.bands)

    def tabulate(self, mel_filters: Tensor, frames: Tensor) -> None:
        """Fills a new model's fixed tables, from the filter bank and a sample of the corpus's frames."""
        self.ripple.tabulate(mel_filters)
        self.likeness.standardize_on(frames)

    def forward(self, batch: Batch) -> Reconstruction:
        _, tokens, steps = batch.energy_weights.shape
        token_mask = alignment.length_mask(batch.token_counts, tokens)
        step_mask = alignment.length_mask(batch.step_counts, steps)
        text = self._encode_text(batch.tokens, batch.speakers, token_mask)
        queries = self.mel_encoder(scale_mel(batch.mel).view(len(text), steps, -1), step_mask[..., None].float())
        with torch.autocast(text.device.type, enabled=False):
            log_guided = alignment.guided_log_alignment(self.to_keys(text), queries, batch.energy_weights, token_mask)
            durations = alignment.extract_durations(alignment.probabilities(log_guided, token_mask, step_mask))
            scores = log_guided + self.config.likeness_weight * self.likeness(text, batch.mel.unflatten(1, (steps, -1)))
        predicted = self._predict_log_durations(text, token_mask)
        monotonic = self._align(durations, token_mask, step_mask)
        mel, log_pitch = self._decode(monotonic.mT @ text, step_mask, batch.log_pitch)
        return Reconstruction(mel, log_pitch, log_guided, scores, monotonic, durations, predicted)

    def speak(self, tokens: Tensor, speaker: int, speed: float) -> tuple[Tensor, Tensor]:
        """[N] to a mel [1, T, M] and ln F0 [1, T]."""
        mel, log_pitch = self.predict(tokens, speaker, speed)
        return self.contrast(mel, speaker), log_pitch

    def predict(self, tokens: Tensor, speaker: int, speed: float) -> tuple[Tensor, Tensor]:
        token_mask = torch.ones_like(tokens[None], dtype=torch.bool)
        text = self._encode_text(tokens[None], tokens.new_tensor([speaker]), token_mask)
        durations = self._predict_log_durations(text, token_mask).expm1().clamp(min=0) / speed
        step_mask = token_mask.new_ones(1, max(int(durations.sum().ceil()), 1))
        return self._decode(self._align(durations, token_mask, step_mask).mT @ text, step_mask, None)

    def _encode_text(self, tokens: Tensor, speakers: Tensor, token_mask: Tensor) -> Tensor:
        speaker = self.speaker_table(speakers)[:, None]
        return self.text_encoder(self.symbol_table(tokens) + speaker, token_mask[..., None].float()) + speaker

    def _predict_log_durations(self, text: Tensor, token_mask: Tensor) -> Tensor:
        return self.to_log_duration(self.duration_predictor(text, token_mask[..., None].float()))[..., 0].float()

    def _align(self, durations: Tensor, token_mask: Tensor, step_mask: Tensor) -> Tensor:
        inverse_variance = self.config.inverse_variance * self.config.frames_per_step**2
        return alignment.monotonic_alignment(durations, token_mask, step_mask, inverse_variance)

    def _decode(self, aligned: Tensor, step_mask: Tensor, true_log_pitch: Tensor | None) -> tuple[Tensor, Tensor]:
        steps = self.to_frames(self.decoder(aligned, step_mask[..., None].float())).float()
        bands = self.ripple.mel.bands
        envelope, depth, pitch = steps.view(len(steps), -1, 2 * bands + 1).split([bands, bands, 1], dim=2)
        log_pitch = unscale_pitch(pitch[..., 0])
        # True pitch only places the harmonics. Fed to the decoder, it would stand in for the alignment.
        ripple = self.ripple(log_pitch if true_log_pitch is None else true_log_pitch)
        return unscale_mel(envelope) + depth * ripple, log_pitch

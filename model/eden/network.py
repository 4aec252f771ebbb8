"""The Eden-TTS network."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from edentts.model.audio.config import MelConfig
from edentts.model.audio.scales import scale_mel
from edentts.model.eden import alignment
from edentts.model.eden.config import EdenConfig
from edentts.model.eden.contrast import Contrast
from edentts.model.eden.decoder import Decoded, Decoder
from edentts.model.eden.likeness import Likeness
from edentts.model.layers.stack import Stack

FEWEST_STEPS = 2
POSITION_GAIN = 3  # so that four numbers are heard beside a whole embedding


class Batch(NamedTuple):
    tokens: Tensor  # [B, N]
    token_mask: Tensor  # [B, N]
    speakers: Tensor  # [B]
    mel: Tensor  # [B, T, M]
    log_pitch: Tensor  # [B, T]
    step_mask: Tensor  # [B, S]
    token_factors: Tensor  # [B, N, rank], of the energy weights
    step_factors: Tensor  # [B, S, rank]
    totals: Tensor  # [2]: the tokens and steps of the whole batch, of which this may be a part


class Guidance(NamedTuple):
    values: Tensor  # h, [B, N, C]
    weights: Tensor  # Eq. 3, [B, N, S] like the rest
    energies: Tensor  # before the weights
    guided: Tensor  # α
    path_scores: Tensor  # for the forward-sum loss


class Reconstruction(NamedTuple):
    guidance: Guidance
    durations: Tensor  # [B, N], in steps
    predicted_log_durations: Tensor  # ln(1 + steps)
    monotonic: Tensor  # β
    decoded: Decoded
    path_costs: Tensor | None  # [B]: the forward-sum loss, if the durations needed it


class EdenTTS(nn.Module):
    is_space: Tensor

    def __init__(self, config: EdenConfig, mel: MelConfig, symbols: int, speakers: int) -> None:
        super().__init__()
        self.config = config
        width, text_width = config.embedding, config.text_encoder.width
        self.symbol_table = nn.Embedding(symbols, width)
        self.speaker_table = nn.Embedding(speakers, width)
        nn.init.zeros_(self.speaker_table.weight)
        self.text_encoder = Stack(width, config.text_encoder)
        self.to_keys = nn.Linear(text_width, config.mel_encoder.width)
        self.to_values = nn.Linear(text_width, width) if text_width != width else nn.Identity()
        self.mel_encoder = Stack(config.frames_per_step * mel.bands, config.mel_encoder, prenet=True)
        self.duration_predictor = Stack(width, config.duration_predictor)
        self.to_log_duration = nn.Linear(config.duration_predictor.width, 1)
        self.decoder = Decoder(config, mel)
        self.from_positions = nn.Linear(2 * len(alignment.POSITION_STEPS), width) if config.positions else None
        self.likeness = Likeness(width, mel.bands) if config.likeness_weight else None
        self.contrast = Contrast(speakers, mel.bands) if config.harmonics else None
        self.gap_steps = config.word_gap * mel.sample_rate / (mel.hop * config.frames_per_step)
        if self.gap_steps:
            self.register_buffer("is_space", torch.zeros(symbols))

    def forward(self, batch: Batch) -> Reconstruction:
        guidance = self.guide(batch)
        durations, path_costs = alignment.extract_durations(guidance.guided), None
        if self.config.durations == "paths":
            path_costs, posterior = alignment.follow_paths(guidance.path_scores, batch.token_mask, batch.step_mask)
            # Stray attention would shift every later token. The mel loss still reaches α, as if it had been summed.
            durations = alignment.extract_durations(posterior) + (durations - durations.detach())
        predicted = self._predict_log_durations(guidance.values, batch.token_mask)
        monotonic, aligned = self._align(guidance.values, durations, batch.token_mask, batch.step_mask.shape[1])
        decoded = self.decoder(aligned, batch.step_mask, batch.log_pitch)
        return Reconstruction(guidance, durations, predicted, monotonic, decoded, path_costs)

    def guide(self, batch: Batch) -> Guidance:
        text, values = self._encode_text(batch.tokens, batch.speakers, batch.token_mask)
        steps = batch.mel.unflatten(1, (-1, self.config.frames_per_step))
        queries = self.mel_encoder(scale_mel(steps).flatten(2), batch.step_mask[..., None])
        with torch.autocast(text.device.type, enabled=False):
            weights = batch.token_factors @ batch.step_factors.mT
            energies = alignment.energies(self.to_keys(text), queries)
            modulated = energies * weights if self.config.attention == "energy" else energies
            scores = alignment.log_attention(modulated, batch.token_mask)
            guided = alignment.probabilities(scores, batch.token_mask, batch.step_mask)
            if self.likeness:
                scores = scores + self.config.likeness_weight * self.likeness(values, steps)
        return Guidance(values, weights, energies, guided, scores)

    def plan(self, tokens: Tensor, speakers: Tensor, token_mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The first half of speaking: [B, N] to text features [B, N, C] and durations [B, N], in steps."""
        _, values = self._encode_text(tokens, speakers, token_mask)
        durations = self._predict_log_durations(values, token_mask).clamp(min=0).exp() - 1
        if self.gap_steps:
            durations = durations + self.gap_steps * self.is_space[tokens]
        return values, durations if token_mask is None else durations * token_mask

    def count_steps(self, durations: Tensor) -> Tensor:
        return durations.sum(1).ceil().long().clamp(min=FEWEST_STEPS)

    def render(
        self, values: Tensor, durations: Tensor, speakers: Tensor, token_mask: Tensor, step_mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The second half: a mel [B, T, M] and ln F0 [B, T]."""
        return self._decode(self._align(values, durations, token_mask, step_mask.shape[1])[1], speakers, step_mask)

    def speak(self, tokens: Tensor, speakers: Tensor, scales: Tensor | float = 1) -> tuple[Tensor, Tensor, Tensor]:
        """Both halves for one sentence, [1, N], which needs no masks. The durations come last, unscaled."""
        values, durations = self.plan(tokens, speakers)
        steps: Any = self.count_steps(durations * scales).item()
        torch._check(steps >= FEWEST_STEPS)  # the exporter cannot see that for itself
        return *self._decode(self._align(values, durations * scales, None, steps)[1], speakers, None), durations

    def muffled_mel(self, tokens: Tensor, speakers: Tensor) -> Tensor:
        """[T, M], to calibrate the contrast on. Sharpening's overshoot would pass for contrast in steady sounds."""
        values, durations = self.plan(tokens, speakers)
        _, aligned = self._align(values, durations, None, int(self.count_steps(durations)))
        return self.decoder(aligned, None, sharpen=False).mels[-1][0]

    def mark_spaces(self, symbols: Sequence[str]) -> None:
        """They get `word_gap`: a quick speaker's words run together sooner in a voice than in the recordings."""
        if self.gap_steps:
            self.is_space.copy_(torch.tensor([symbol == " " for symbol in symbols]))

    def keep_speakers(self, count: int) -> None:
        """Forgets the later ones."""
        self.speaker_table = nn.Embedding.from_pretrained(self.speaker_table.weight[:count], freeze=False)
        if self.contrast:
            self.contrast.centres, self.contrast.gains = self.contrast.centres[:count], self.contrast.gains[:count]

    def _decode(self, aligned: Tensor, speakers: Tensor, step_mask: Tensor | None) -> tuple[Tensor, Tensor]:
        decoded = self.decoder(aligned, step_mask)
        mel = decoded.mels[-1]
        with torch.autocast(mel.device.type, enabled=False):
            return self.contrast(mel, speakers) if self.contrast else mel, decoded.log_pitch

    def _encode_text(self, tokens: Tensor, speakers: Tensor, token_mask: Tensor | None) -> tuple[Tensor, Tensor]:
        speaker = self.speaker_table(speakers)[:, None]
        text = self.text_encoder(self.symbol_table(tokens) + speaker, _columns(token_mask))
        values = self.to_values(text) + speaker
        return values if isinstance(self.to_values, nn.Identity) else text, values

    def _predict_log_durations(self, values: Tensor, token_mask: Tensor | None) -> Tensor:
        hidden = self.duration_predictor(values, _columns(token_mask))
        with torch.autocast(hidden.device.type, enabled=False):
            return self.to_log_duration(hidden)[..., 0]

    def _align(self, values: Tensor, durations: Tensor, token_mask: Tensor | None, steps: int) -> tuple[Tensor, Tensor]:
        """β, and the text features that it spreads over the steps."""
        inverse_variance = self.config.inverse_variance * self.config.frames_per_step**2
        offset = self.config.time_offset
        monotonic = alignment.monotonic_alignment(durations, token_mask, steps, inverse_variance, offset)
        aligned = monotonic.mT @ values  # Eq. 7
        if self.from_positions:
            with torch.autocast(aligned.device.type, enabled=False):
                positions = alignment.positions(monotonic, durations, offset)
            aligned = aligned + self.from_positions(POSITION_GAIN * positions)
        return monotonic, aligned


def _columns(mask: Tensor | None) -> Tensor | None:
    return None if mask is None else mask[..., None]

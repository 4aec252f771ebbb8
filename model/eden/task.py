"""What Eden-TTS learns from, and what it is marked on."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch
from torch import Tensor

from edentts.model.audio.scales import scale_mel, scale_pitch, unscale_mel
from edentts.model.audio.store import FeatureStore
from edentts.model.eden.alignment import forward_sum_loss, length_mask
from edentts.model.eden.batches import Example, collate, group_by_length
from edentts.model.eden.config import LossWeights
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import Batch, EdenTTS
from edentts.model.training.config import TrainingConfig

MAX_VALIDATION_CLIPS = 100
CALIBRATION_CLIPS = 100


def _masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum()


@dataclass
class EdenTask:
    model: EdenTTS
    store: FeatureStore
    energy: EnergyWeights
    train: Sequence[Example]
    validation: Sequence[Example]
    weights: LossWeights
    config: TrainingConfig

    def _frames(self, examples: Sequence[Example]) -> Tensor:
        return torch.from_numpy(np.concatenate([self.store.mel(self.store.rows(each.recording)) for each in examples]))

    def prepare(self) -> None:
        self.model.tabulate(torch.from_numpy(self.store.mel_filters), self._frames(self.train[:CALIBRATION_CLIPS]))

    def finish(self) -> None:
        for speaker in sorted({example.speaker for example in self.train}):
            examples = [example for example in self.train if example.speaker == speaker][:CALIBRATION_CLIPS]
            predicted = [self.model.predict(torch.tensor(each.tokens), speaker, 1.0)[0][0] for each in examples]
            self.model.contrast.calibrate(speaker, self._frames(examples), torch.cat(predicted))

    def batch_of(self, examples: Sequence[Example]) -> Batch:
        device = self.model.symbol_table.weight.device
        return collate(examples, self.store, self.energy, self.model.config.frames_per_step, device)

    def _epoch(self, examples: Sequence[Example], random: np.random.Generator) -> list[list[Example]]:
        frames = np.array([self.store.frames[example.recording] for example in examples])
        groups = group_by_length(frames, self.config.batch_frames, random)
        return [[examples[index] for index in group] for group in groups]

    def training_batches(self, seed: int, first_step: int) -> Iterator[Batch]:
        random = np.random.default_rng(seed)
        groups = (group for _ in itertools.count() for group in self._epoch(self.train, random))
        return map(self.batch_of, itertools.islice(groups, first_step, None))

    def validation_batches(self) -> Iterator[Batch]:
        return map(self.batch_of, self._epoch(self.validation[:MAX_VALIDATION_CLIPS], np.random.default_rng(0)))

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        output = self.model(batch)
        with torch.autocast(batch.mel.device.type, enabled=False):
            token_mask = length_mask(batch.token_counts, batch.tokens.shape[1])
            frame_mask = length_mask(batch.step_counts * self.model.config.frames_per_step, batch.mel.shape[1])
            mel_error = (output.mel - unscale_mel(scale_mel(batch.mel))) / 2
            duration_error = output.predicted_log_durations - output.durations.detach().log1p()
            losses = {
                "mel": _masked_mean(mel_error.abs().mean(2), frame_mask),
                "duration": _masked_mean(duration_error.square(), token_mask),
                "pitch": _masked_mean((scale_pitch(output.log_pitch) - scale_pitch(batch.log_pitch)).abs(), frame_mask),
                "forward_sum": forward_sum_loss(output.path_scores, batch.token_counts, batch.step_counts),
            }
        total = torch.stack([weight * losses[name] for name, weight in asdict(self.weights).items()]).sum()
        return {"total": total, **losses}

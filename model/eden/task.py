"""What Eden-TTS learns from."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.batches import Example, collate, group_by_length
from edentts.model.eden.config import LossConfig
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.losses import eden_losses
from edentts.model.eden.network import Batch, EdenTTS
from edentts.model.training.config import TrainingConfig

MAX_VALIDATION_CLIPS = 100
CALIBRATION_CLIPS = 100


@dataclass
class EdenTask:
    model: EdenTTS
    store: FeatureStore
    energy: EnergyWeights
    train: Sequence[Example]
    validation: Sequence[Example]
    loss: LossConfig
    config: TrainingConfig

    def _mels(self, examples: Sequence[Example]) -> Tensor:
        return torch.from_numpy(np.concatenate([self.store.mel(self.store.rows(each.recording)) for each in examples]))

    def prepare(self) -> None:
        """Fills a new model's fixed tables."""
        if self.model.decoder.ripple:
            self.model.decoder.ripple.tabulate(torch.from_numpy(self.store.mel_filters))
        if self.model.likeness:
            self.model.likeness.standardize_on(self._mels(self.train[:CALIBRATION_CLIPS]))

    def finish(self) -> None:
        if contrast := self.model.contrast:
            for speaker in sorted({example.speaker for example in self.train}):
                examples = [example for example in self.train if example.speaker == speaker][:CALIBRATION_CLIPS]
                texts = [torch.tensor(example.tokens).long()[None] for example in examples]
                predicted = [self.model.muffled_mel(tokens, torch.tensor([speaker])) for tokens in texts]
                contrast.calibrate(speaker, self._mels(examples), torch.cat(predicted))
        else:
            hidden, pitches = [], []
            for example in self.train[:CALIBRATION_CLIPS]:
                batch = self.collate([example], [example])
                hidden.append(self.model(batch).decoded.hidden[batch.step_mask])
                pitches.append(batch.log_pitch[0, : len(hidden[-1]) * self.model.config.frames_per_step])
            self.model.decoder.fit_pitch_readout(torch.cat(hidden), torch.cat(pitches))

    def frames(self, example: Example) -> int:
        return self.store.frames[example.recording]

    def training_batches(self, seed: int, first_step: int) -> Iterator[Sequence[Example]]:
        random, frames = np.random.default_rng(seed), np.array([self.frames(example) for example in self.train])
        groups = (group for _ in itertools.count() for group in group_by_length(frames, self.config, random))
        return ([self.train[index] for index in group] for group in itertools.islice(groups, first_step, None))

    def validation_batch(self) -> Sequence[Example]:
        return self.validation[:MAX_VALIDATION_CLIPS]

    def largest_batch(self) -> Sequence[Example]:
        longest = max(self.train, key=self.frames)
        clips = self.config.batch // (self.frames(longest) if self.config.batch_unit == "frames" else 1)
        return [longest] * min(max(clips, 1), len(self.train))

    def collate(self, part: Sequence[Example], whole: Sequence[Example]) -> Batch:
        return collate(part, whole, self.store, self.energy, self.model.config.frames_per_step)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        output = self.model(batch)
        with torch.autocast(batch.mel.device.type, enabled=False):
            return eden_losses(output, batch, self.loss)

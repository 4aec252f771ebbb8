"""What a recognizer learns from."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from edentts.model.audio.store import FeatureStore
from edentts.model.recognizer import augmentation
from edentts.model.recognizer.config import FRAMES
from edentts.model.recognizer.network import CommandNetwork
from edentts.model.training.config import TrainingConfig

SPEECHLESS_SHARE = 0.1
MAX_VALIDATION_CLIPS = 2000


class Command(NamedTuple):
    recording: str
    label: int  # its place in the network's words


class Commands(NamedTuple):
    mel: Tensor
    labels: Tensor
    share: Tensor  # of the whole batch


def read_mels(store: FeatureStore, recordings: Sequence[str]) -> Tensor:
    starts = np.array([store.rows(recording).start for recording in recordings])
    return torch.from_numpy(store.mel(starts[:, None] + np.arange(FRAMES)))


class CommandTask:
    def __init__(
        self,
        model: CommandNetwork,
        store: FeatureStore,
        train: Sequence[Command],
        validation: Sequence[Command],
        config: TrainingConfig,
    ) -> None:
        self.model, self.store, self.train, self.validation, self.config = model, store, train, validation, config
        self._white = augmentation.white_noise(torch.from_numpy(store.mel_filters))
        self._clips = max(config.batch // (FRAMES if config.batch_unit == "frames" else 1), 1)

    def finish(self) -> None:
        """A recognizer is ready as trained."""

    def frames(self, command: Command) -> int:
        return FRAMES

    def training_batches(self, seed: int, first_step: int) -> Iterator[Sequence[Command]]:
        random = np.random.default_rng(seed)
        order = (index for _ in itertools.count() for index in random.permutation(len(self.train)).tolist())
        commands = (self.train[index] for index in itertools.islice(order, first_step * self._clips, None))
        return (list(itertools.islice(commands, self._clips)) for _ in itertools.count())

    def validation_batch(self) -> Sequence[Command]:
        return self.validation[:MAX_VALIDATION_CLIPS]

    def largest_batch(self) -> Sequence[Command]:
        return [self.train[0]] * self._clips

    def collate(self, part: Sequence[Command], whole: Sequence[Command]) -> Commands:
        recordings, labels = zip(*part, strict=True)
        return Commands(read_mels(self.store, recordings), torch.tensor(labels), torch.tensor(len(part) / len(whole)))

    def losses(self, batch: Commands) -> dict[str, Tensor]:
        mel, labels, device = batch.mel, batch.labels, batch.mel.device
        if self.model.training:
            with torch.autocast(device.type, enabled=False):
                self._white = self._white.to(device)
                count = int(SPEECHLESS_SHARE * len(mel) + torch.rand(()))
                speechless = augmentation.speechless(mel[:count], self._white)
                mel = torch.cat([speechless, augmentation.varied(mel[count:], self._white)])
                labels = torch.cat([torch.zeros_like(labels[:count]), labels[count:]])
        outputs, _ = self.model(mel)
        with torch.autocast(device.type, enabled=False):
            return {"total": self.model.head.losses(outputs, labels).mean() * batch.share}

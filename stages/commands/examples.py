"""The prepared commands, as a recognizer reads them, and what it makes of them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from edentts.model.audio.store import FeatureStore
from edentts.model.recognizer.network import CLIPS_AT_ONCE, CommandNetwork
from edentts.model.recognizer.task import Command, read_mels


class Marks(NamedTuple):
    """For each clip."""

    labels: np.ndarray
    heard: np.ndarray
    confidence: np.ndarray  # in the right word
    spelled: list[str]  # by a CTC model, with no word list

    @property
    def accuracy(self) -> float:
        return 100 * float(np.mean(self.heard == self.labels))


def commands_of(clips: pd.DataFrame, split: str, network: CommandNetwork) -> list[Command]:
    return [Command(row.recording, network.words.index(row.word)) for row in clips[clips.split == split].itertuples()]


def mark(network: CommandNetwork, store: FeatureStore, commands: list[Command]) -> Marks:
    recordings, labels = zip(*commands, strict=True)
    parts = (recordings[start : start + CLIPS_AT_ONCE] for start in range(0, len(recordings), CLIPS_AT_ONCE))
    heard = [network.hear(read_mels(store, part)) for part in parts]
    probabilities = np.concatenate([each.probabilities.numpy() for each in heard])
    confidence = probabilities[np.arange(len(labels)), labels]
    spelled = [word for each in heard for word in each.spelled]
    return Marks(np.array(labels), probabilities.argmax(1), confidence, spelled)

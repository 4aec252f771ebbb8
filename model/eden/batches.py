"""Padded batches of clips of like length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.alignment import length_mask
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import Batch
from edentts.model.training.config import TrainingConfig

# Convolutions compile a kernel for each shape that they meet, so shapes are rounded up to a few.
SHAPE_MULTIPLE = 4
LENGTH_JITTER = 0.06


class Example(NamedTuple):
    recording: str
    tokens: np.ndarray
    speaker: int


def group_by_length(frames: np.ndarray, config: TrainingConfig, random: np.random.Generator) -> list[list[int]]:
    """One epoch: every index once, in shuffled groups that each fill a batch."""
    groups: list[list[int]] = [[]]
    longest = 0
    for index in np.argsort(frames * random.uniform(1, 1 + LENGTH_JITTER, len(frames))).tolist():
        longest = max(longest, frames[index])
        clip_size = longest if config.batch_unit == "frames" else 1
        if groups[-1] and clip_size * (len(groups[-1]) + 1) > config.batch:
            groups.append([])
        groups[-1].append(index)
    return [groups[index] for index in random.permutation(len(groups))]


def _padded(arrays: list[np.ndarray], multiple: int = SHAPE_MULTIPLE) -> torch.Tensor:
    length = -(-max(map(len, arrays)) // multiple) * multiple
    padded = np.zeros((len(arrays), length, *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)


def collate(
    part: Sequence[Example], whole: Sequence[Example], store: FeatureStore, energy: EnergyWeights, frames_per_step: int
) -> Batch:
    def lengths(examples: Sequence[Example]) -> np.ndarray:
        return np.array([(len(each.tokens), store.frames[each.recording] // frames_per_step) for each in examples])

    token_counts, step_counts = lengths(part).T.tolist()
    starts = [store.rows(example.recording).start for example in part]
    rows = [slice(start, start + steps * frames_per_step) for start, steps in zip(starts, step_counts, strict=True)]
    token_factors = _padded([energy.factor(count) for count in token_counts])
    step_factors = _padded([energy.factor(count) for count in step_counts])
    return Batch(
        tokens=_padded([example.tokens for example in part]).long(),
        token_mask=length_mask(torch.tensor(token_counts), token_factors.shape[1]),
        speakers=torch.tensor([example.speaker for example in part]),
        mel=_padded([store.mel(row) for row in rows], SHAPE_MULTIPLE * frames_per_step),
        log_pitch=_padded([store.log_pitch(row) for row in rows], SHAPE_MULTIPLE * frames_per_step),
        step_mask=length_mask(torch.tensor(step_counts), step_factors.shape[1]),
        token_factors=token_factors,
        step_factors=step_factors,
        totals=torch.from_numpy(lengths(whole).sum(0)).float(),
    )

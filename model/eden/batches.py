"""Padded batches of clips of like length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import Batch

# Convolutions compile a kernel for each shape that they meet, so shapes are rounded up to a few.
SHAPE_MULTIPLE = 4
LENGTH_JITTER = 0.06


class Example(NamedTuple):
    recording: str
    tokens: Sequence[int]
    speaker: int


def group_by_length(frames: np.ndarray, batch_frames: int, random: np.random.Generator) -> list[list[int]]:
    """One epoch: every index once, in shuffled groups that fill at most `batch_frames` padded frames."""
    groups: list[list[int]] = [[]]
    longest = 0
    for index in np.argsort(frames * random.uniform(1, 1 + LENGTH_JITTER, len(frames))).tolist():
        longest = max(longest, frames[index])
        if groups[-1] and longest * (len(groups[-1]) + 1) > batch_frames:
            groups.append([])
        groups[-1].append(index)
    return [groups[index] for index in random.permutation(len(groups))]


def _padded(arrays: list[np.ndarray], multiple: int) -> torch.Tensor:
    length = -(-max(map(len, arrays)) // multiple) * multiple
    padded = np.zeros((len(arrays), length, *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)


def collate(
    examples: Sequence[Example], store: FeatureStore, energy: EnergyWeights, frames_per_step: int, device: torch.device
) -> Batch:
    token_counts = [len(example.tokens) for example in examples]
    step_counts = [store.frames[example.recording] // frames_per_step for example in examples]
    starts = [store.rows(example.recording).start for example in examples]
    rows = [slice(start, start + steps * frames_per_step) for start, steps in zip(starts, step_counts, strict=True)]
    token_factors = _padded([energy.factor(count) for count in token_counts], SHAPE_MULTIPLE).to(device)
    step_factors = _padded([energy.factor(count) for count in step_counts], SHAPE_MULTIPLE).to(device)
    return Batch(
        tokens=_padded([np.array(example.tokens, np.int64) for example in examples], SHAPE_MULTIPLE).to(device),
        token_counts=torch.tensor(token_counts, device=device),
        speakers=torch.tensor([example.speaker for example in examples], device=device),
        mel=_padded([store.mel(row) for row in rows], SHAPE_MULTIPLE * frames_per_step).to(device),
        log_pitch=_padded([store.log_pitch(row) for row in rows], SHAPE_MULTIPLE * frames_per_step).to(device),
        step_counts=torch.tensor(step_counts, device=device),
        energy_weights=token_factors @ step_factors.mT,
    )

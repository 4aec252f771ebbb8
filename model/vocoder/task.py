"""What the vocoder learns from, and what it is marked on."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edentts.model.audio.scales import MEL_FLOOR
from edentts.model.audio.store import FeatureStore
from edentts.model.errors import require
from edentts.model.training.config import TrainingConfig
from edentts.model.vocoder.network import Vocoder

SEGMENT_FRAMES = 48
VALIDATION_SEGMENTS = 96
POWER_FLOOR = 1e-7
WEIGHTS = {"log_spectrum": 0.5, "root_spectrum": 2.0, "mel": 2.0}
REPULSION = 0.8  # 1 makes the score proper, and costs a little predicted MOS


class Segments(NamedTuple):
    mel: Tensor
    log_pitch: Tensor
    samples: Tensor
    share: Tensor  # of the whole batch


def _log_power(samples: Tensor, size: int) -> Tensor:
    spectrum = torch.fft.rfft(samples.unfold(-1, size, size // 2) * torch.hann_window(size, device=samples.device))
    real, imaginary = torch.view_as_real(spectrum).unbind(-1)
    return (real * real + imaginary * imaginary + POWER_FLOOR).log()


def _energy_score(takes: Tensor, real: Tensor) -> Tensor:
    """The distance to the recording, less a reward for two takes that differ (Gritsenko et al., 2020).

    By distance alone, steady pulses beat noise even where the recording is noise, and every fricative buzzes.
    """
    first, second = takes
    return (takes - real).abs().mean() - REPULSION / 2 * functional.l1_loss(first, second)


class Reel:
    """Clips end to end. They end in silence, so a segment may run from one into the next."""

    def __init__(self, store: FeatureStore, recordings: Sequence[str]) -> None:
        require(len(recordings) > 0, "too few usable recordings to both train and validate; add more")
        self._ends = np.cumsum([store.frames[recording] for recording in recordings])
        self._shifts = np.array([store.rows(recording).stop for recording in recordings]) - self._ends

    def draw(self, count: int, random: np.random.Generator) -> list[np.ndarray]:
        """Segments, each as its rows in the store."""
        places = (random.integers(self._ends[-1], size=(count, 1)) + np.arange(SEGMENT_FRAMES)) % self._ends[-1]
        return list(places + self._shifts[np.searchsorted(self._ends, places, side="right")])


class VocoderTask:
    def __init__(
        self,
        model: Vocoder,
        store: FeatureStore,
        train: Sequence[str],
        validation: Sequence[str],
        config: TrainingConfig,
    ) -> None:
        self.model, self.store, self.config = model, store, config
        self._train, self._validation = Reel(store, train), Reel(store, validation)
        self._mel_filters = cache(torch.from_numpy(store.mel_filters.T.copy()).to)

    def prepare(self) -> None:
        self.model.tabulate(torch.from_numpy(self.store.mel_filters))

    def finish(self) -> None:
        """A vocoder is ready as trained."""

    def frames(self, rows: np.ndarray) -> int:
        return len(rows)

    def _draw(self, seed: int, step: int) -> Sequence[np.ndarray]:
        count = self.config.batch // (SEGMENT_FRAMES if self.config.batch_unit == "frames" else 1)
        return self._train.draw(count, np.random.default_rng((seed, step)))

    def training_batches(self, seed: int, first_step: int) -> Iterator[Sequence[np.ndarray]]:
        return (self._draw(seed, step) for step in itertools.count(first_step))

    def validation_batch(self) -> Sequence[np.ndarray]:
        return self._validation.draw(VALIDATION_SEGMENTS, np.random.default_rng(0))

    def largest_batch(self) -> Sequence[np.ndarray]:
        return self._draw(0, 0)

    def collate(self, part: Sequence[np.ndarray], whole: Sequence[np.ndarray]) -> Segments:
        rows = np.stack(part)
        arrays = self.store.mel(rows), self.store.log_pitch(rows), self.store.samples(rows)
        mel, log_pitch, samples = map(torch.from_numpy, arrays)
        return Segments(mel, log_pitch, samples, torch.tensor(len(part) / len(whole)))

    def _log_mel(self, log_power: Tensor) -> Tensor:
        return ((log_power / 2).exp() @ self._mel_filters(log_power.device) + np.exp(MEL_FLOOR)).log()

    def losses(self, batch: Segments) -> dict[str, Tensor]:
        hop = self.model.mel.hop
        # A segment's first and last frames lack their neighbours' overlap.
        made, real = (each[..., hop:-hop] for each in (self.model.take(batch.mel, batch.log_pitch), batch.samples))
        with torch.autocast(made.device.type, enabled=False):
            pairs = [(_log_power(made, size), _log_power(real, size)) for size in (hop, 4 * hop)]
            losses = {
                "log_spectrum": torch.stack([_energy_score(a, b) / 2 for a, b in pairs]).mean(),
                "root_spectrum": torch.stack([_energy_score((a / 4).exp(), (b / 4).exp()) for a, b in pairs]).mean(),
                "mel": _energy_score(self._log_mel(pairs[-1][0]), self._log_mel(pairs[-1][1])),
            }
        losses = {name: loss * batch.share for name, loss in losses.items()}
        return {"total": torch.stack([weight * losses[name] for name, weight in WEIGHTS.items()]).sum(), **losses}

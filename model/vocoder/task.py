"""What the vocoder learns from, and what it is marked on."""

import itertools
from collections.abc import Iterator, Sequence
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
VALIDATION_BATCHES = 6
POWER_FLOOR = 1e-7
WEIGHTS = {"log_spectrum": 0.5, "root_spectrum": 2.0, "mel": 2.0}


class Segments(NamedTuple):
    mel: Tensor
    log_pitch: Tensor
    samples: Tensor


def _log_power(samples: Tensor, size: int) -> Tensor:
    spectrum = torch.fft.rfft(samples.unfold(1, size, size // 2) * torch.hann_window(size, device=samples.device))
    real, imaginary = torch.view_as_real(spectrum).unbind(-1)
    return (real * real + imaginary * imaginary + POWER_FLOOR).log()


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
        self._train, self._validation = self._frames_of(train), self._frames_of(validation)
        self._mel_filters = torch.from_numpy(store.mel_filters.T.copy())

    @property
    def device(self) -> torch.device:
        return self.model.to_phase.device

    def prepare(self) -> None:
        self.model.tabulate(torch.from_numpy(self.store.mel_filters))

    def finish(self) -> None:
        """A vocoder is ready as trained."""

    def _frames_of(self, recordings: Sequence[str]) -> np.ndarray:
        """The clips' rows end to end. Clips end in silence, so a segment may run from one into the next."""
        require(len(recordings) > 0, "too few usable recordings to both train and validate; add more")
        return np.concatenate(
            [np.arange(rows.start, rows.stop, dtype=np.int32) for rows in map(self.store.rows, recordings)]
        )

    def _draw(self, frames: np.ndarray, seed: tuple[int, int]) -> Segments:
        starts = np.random.default_rng(seed).integers(len(frames), size=(self.config.batch_frames // SEGMENT_FRAMES, 1))
        rows = frames.take(starts + np.arange(SEGMENT_FRAMES), mode="wrap")
        arrays = self.store.mel(rows), self.store.log_pitch(rows), self.store.samples(rows)
        return Segments(*(torch.from_numpy(array).to(self.device) for array in arrays))

    def training_batches(self, seed: int, first_step: int) -> Iterator[Segments]:
        return (self._draw(self._train, (seed, step)) for step in itertools.count(first_step))

    def validation_batches(self) -> Iterator[Segments]:
        return (self._draw(self._validation, (0, index)) for index in range(VALIDATION_BATCHES))

    def _log_mel(self, log_power: Tensor) -> Tensor:
        return ((log_power / 2).exp() @ self._mel_filters.to(log_power.device) + np.exp(MEL_FLOOR)).log()

    def losses(self, batch: Segments) -> dict[str, Tensor]:
        hop = self.model.mel.hop
        # A segment's first and last frames lack their neighbours' overlap.
        made, real = (each[:, hop:-hop] for each in (self.model(batch.mel, batch.log_pitch), batch.samples))
        with torch.autocast(made.device.type, enabled=False):
            pairs = [(_log_power(made, size), _log_power(real, size)) for size in (hop, 2 * hop, 4 * hop)]
            losses = {
                "log_spectrum": torch.stack([functional.l1_loss(a, b) / 2 for a, b in pairs]).mean(),
                "root_spectrum": torch.stack(
                    [functional.l1_loss((a / 4).exp(), (b / 4).exp()) for a, b in pairs]
                ).mean(),
                "mel": functional.l1_loss(self._log_mel(pairs[-1][0]), self._log_mel(pairs[-1][1])),
            }
        return {"total": torch.stack([weight * losses[name] for name, weight in WEIGHTS.items()]).sum(), **losses}

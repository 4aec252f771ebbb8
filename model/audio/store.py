"""The feature store: memory-mapped shards, and an index of the clips and settings that made them."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edentts.model.audio.config import MelConfig, TrimConfig

FORMAT = 1
FULL_SCALE = 32767


class Features(NamedTuple):
    samples: np.ndarray  # [T × hop]
    mel: np.ndarray  # [T, M]
    log_pitch: np.ndarray  # [T]


def write_store(
    folder: Path, clips: Iterable[tuple[str, Features]], mel: MelConfig, trim: TrimConfig, filters: np.ndarray
) -> None:
    """Streams `clips`, each under the hash of its recording, to disk."""
    folder.mkdir(parents=True, exist_ok=True)
    frames = {}
    with (
        (folder / "samples.i16").open("wb") as samples,
        (folder / "mel.f32").open("wb") as mels,
        (folder / "pitch.f32").open("wb") as pitches,
    ):
        for recording, features in clips:
            samples.write(np.round(features.samples * FULL_SCALE).astype("<i2").tobytes())
            mels.write(features.mel.astype("<f4").tobytes())
            pitches.write(features.log_pitch.astype("<f4").tobytes())
            frames[recording] = len(features.mel)
    # Kept here so that training needs no librosa.
    np.save(folder / "mel_filters.npy", filters)
    index = {"format": FORMAT, "mel": asdict(mel), "trim": asdict(trim), "frames": frames}
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")


class FeatureStore:
    def __init__(self, folder: Path) -> None:
        index = json.loads((folder / "index.json").read_bytes())
        self.config = MelConfig(**index["mel"])
        self.frames: dict[str, int] = index["frames"]
        self.mel_filters = np.load(folder / "mel_filters.npy")
        self._starts = dict(zip(self.frames, np.cumsum([0, *self.frames.values()]).tolist(), strict=False))
        self._samples = np.memmap(folder / "samples.i16", "<i2", "r").reshape(-1, self.config.hop)
        self._mel = np.memmap(folder / "mel.f32", "<f4", "r").reshape(-1, self.config.bands)
        self._pitch = np.memmap(folder / "pitch.f32", "<f4", "r")

    def rows(self, recording: str) -> slice:
        """Where a clip's frames lie in the shards."""
        return slice(self._starts[recording], self._starts[recording] + self.frames[recording])

    def samples(self, rows: slice | np.ndarray) -> np.ndarray:
        hops = np.asarray(self._samples[rows])
        return hops.reshape(*hops.shape[:-2], -1) * np.float32(1 / FULL_SCALE)

    def mel(self, rows: slice | np.ndarray) -> np.ndarray:
        return np.array(self._mel[rows])

    def log_pitch(self, rows: slice | np.ndarray) -> np.ndarray:
        return np.array(self._pitch[rows])

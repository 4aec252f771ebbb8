"""The feature store: memory-mapped shards, and an index of the settings that made them."""

import json
import mmap
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from edentts.model.audio.config import MelConfig, TrimConfig
from edentts.model.audio.shards import FULL_SCALE, Features, commit_shard, draft_shard, read_shards, row_types
from edentts.model.files import replacing

FORMAT = 1
INDEX, FILTERS = "index.json", "mel_filters.npy"


def write_index(
    folder: Path, mel: MelConfig, trim: TrimConfig | None, filters: np.ndarray, faults: dict[str, str]
) -> None:
    """`faults` says why a recording has no features."""
    with replacing(folder / INDEX) as scratch:
        index = {"format": FORMAT, "mel": asdict(mel), "trim": trim and asdict(trim), "faults": faults}
        scratch.write_text(json.dumps(index, indent=2, sort_keys=True), encoding="utf-8")
    np.save(folder / FILTERS, filters)  # kept here so that training needs no scipy


def read_index(folder: Path) -> dict:
    return json.loads((folder / INDEX).read_bytes())


def write_store(
    folder: Path, clips: Iterable[tuple[str, Features]], mel: MelConfig, trim: TrimConfig, filters: np.ndarray
) -> None:
    """A new store of one shard, with each of `clips` under the hash of its recording."""
    write_index(folder, mel, trim, filters, {})
    commit_shard(draft_shard(folder, ((recording, features, {}) for recording, features in clips)))


class FeatureStore:
    """Rows number all frames in the order of the clips' hashes, so no reader can tell which shard holds which clip."""

    def __init__(self, folder: Path) -> None:
        self.config = MelConfig(**read_index(folder)["mel"])
        self.mel_filters = np.load(folder / FILTERS)
        self._types, self._stems, places = row_types(self.config), list[str](), {}
        for shard in read_shards(folder, self.config):
            row = 0
            for recording, entry in shard.clips.items():
                places[recording] = entry["frames"], len(self._stems), row
                row += entry["frames"]
            self._stems.append(str(shard.stem.absolute()))
        self.frames: dict[str, int] = {recording: places[recording][0] for recording in sorted(places)}
        lengths, self._shards, rows = np.array([places[each] for each in self.frames], np.int64).reshape(-1, 3).T
        self._ends = np.cumsum(lengths)
        self._shifts = rows - (self._ends - lengths)
        self._end_of = dict(zip(self.frames, self._ends.tolist(), strict=True))

    def rows(self, recording: str) -> slice:
        return slice(self._end_of[recording] - self.frames[recording], self._end_of[recording])

    def _read(self, suffix: str, rows: slice | np.ndarray) -> np.ndarray:
        rows = np.arange(*rows.indices(self._ends[-1])) if isinstance(rows, slice) else np.asarray(rows)
        clips = np.searchsorted(self._ends, rows, side="right")
        shards, rows = self._shards[clips], rows + self._shifts[clips]
        result = np.empty(rows.shape, self._types[suffix])
        for shard in np.flatnonzero(np.bincount(shards.ravel())):
            wanted = shards == shard
            # Mapped for this read alone: the pages of a map that stays open pile up in the process's memory.
            with open(self._stems[shard] + suffix, "rb") as file:  # noqa: PTH123
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            result[wanted] = np.frombuffer(mapped, self._types[suffix])[rows[wanted]]
        return result

    def samples(self, rows: slice | np.ndarray) -> np.ndarray:
        hops = self._read(".samples", rows)
        return hops.reshape(*hops.shape[:-2], -1) * np.float32(1 / FULL_SCALE)

    def mel(self, rows: slice | np.ndarray) -> np.ndarray:
        return self._read(".mel", rows)

    def log_pitch(self, rows: slice | np.ndarray) -> np.ndarray:
        return self._read(".pitch", rows)

    def features(self, recording: str) -> Features:
        rows = self.rows(recording)
        return Features(self.samples(rows), self.mel(rows), self.log_pitch(rows))

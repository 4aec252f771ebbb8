"""A shard: the features of some clips, end to end in one file for each kind, and a list of those clips.

A shard never changes, and is named for its clips. It counts once its list exists, so a kill cannot leave half of one.
"""

import hashlib
import json
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from edentts.model.audio.config import MelConfig
from edentts.model.files import replacing

FULL_SCALE = 32767
LIST = ".clips"
DTYPES = {".samples": "<i2", ".mel": "<f4", ".pitch": "<f4"}

# A clip's `frames`, the `crc` of its rows, and whatever else was noted of it. So the lists identify a store.
Entry = dict[str, Any]


class Features(NamedTuple):
    samples: np.ndarray  # [T × hop]
    mel: np.ndarray  # [T, M]
    log_pitch: np.ndarray  # [T]


class Shard(NamedTuple):
    stem: Path
    clips: dict[str, Entry]  # by the hash of the recording, in the order of the rows


def row_types(config: MelConfig) -> dict[str, np.dtype]:
    """What one frame takes in each file."""
    shapes = {".samples": (config.hop,), ".mel": (config.bands,), ".pitch": ()}
    return {suffix: np.dtype((dtype, shapes[suffix])) for suffix, dtype in DTYPES.items()}


def draft_shard(folder: Path, clips: Iterable[tuple[str, Features, Entry]]) -> Shard:
    """Streams `clips` to files that no store reads until they are committed."""
    draft = Shard(folder / f"draft-{uuid.uuid4().hex}", {})
    with ExitStack() as stack:
        files = [stack.enter_context(draft.stem.with_suffix(suffix).open("wb")) for suffix in DTYPES]
        for recording, (samples, mel, log_pitch), entry in clips:
            arrays, checksum = (np.rint(samples * FULL_SCALE), mel, log_pitch), 0
            for file, array, dtype in zip(files, arrays, DTYPES.values(), strict=True):
                file.write(stored := np.ascontiguousarray(array, dtype).data)
                checksum = zlib.crc32(stored, checksum)
            draft.clips[recording] = {**entry, "frames": len(mel), "crc": checksum}
    return draft


def commit_shard(draft: Shard) -> Path:
    stem = draft.stem.with_name(hashlib.sha256(json.dumps(list(draft.clips)).encode()).hexdigest()[:16])
    for suffix in DTYPES:
        draft.stem.with_suffix(suffix).replace(stem.with_suffix(suffix))
    with replacing(stem.with_suffix(LIST)) as scratch:
        scratch.write_text(json.dumps(draft.clips), encoding="utf-8")
    return stem


def read_shards(folder: Path, config: MelConfig) -> Iterator[Shard]:
    """Leaves out one whose files are missing or short, as they can be after a power cut."""
    for listing in sorted(folder.glob(f"*{LIST}")):
        clips = json.loads(listing.read_bytes())
        frames = sum(entry["frames"] for entry in clips.values())
        sizes = {listing.with_suffix(suffix): frames * row.itemsize for suffix, row in row_types(config).items()}
        if all(file.exists() and file.stat().st_size == size for file, size in sizes.items()):
            yield Shard(listing.with_suffix(""), clips)

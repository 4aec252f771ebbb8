"""Brings a feature store up to date with a set of recordings, at the cost of those that it lacks."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edentts.model.audio.config import MelConfig, TrimConfig
from edentts.model.audio.mel import mel_filters
from edentts.model.audio.pitch import log_pitch
from edentts.model.audio.recording import read_recording
from edentts.model.audio.shards import LIST, Entry, Features, Shard, commit_shard, draft_shard, read_shards
from edentts.model.audio.store import FILTERS, INDEX, FeatureStore, write_index
from edentts.model.audio.workers import MOST_IN_A_BATCH, batches, in_batches, worker_count
from edentts.model.errors import InputError

SMALL_SHARD, MOST_SMALL_SHARDS = 256, 32
PITCH_SECONDS = "pitch_seconds"

Analysis = Callable[[Path], tuple[Features, Entry]]


class Update(NamedTuple):
    reused: int
    extracted: int
    faults: dict[str, str]
    pitch_seconds: float  # for the average worker


def sentence_features(mel: MelConfig, trim: TrimConfig, file: Path) -> tuple[Features, Entry]:
    samples, spectrogram, quality = read_recording(file, mel, trim)
    began = time.perf_counter()
    pitch = log_pitch(samples, mel)
    entry = {"pitch_hz": round(float(np.exp(np.median(pitch))), 1), PITCH_SECONDS: time.perf_counter() - began}
    return Features(samples, spectrogram, pitch), entry | quality._asdict()


def _extract(folder: Path, analyse: Analysis, files: dict[str, Path]) -> tuple[Shard, dict, float]:
    faults, pitch_seconds = {}, []

    def usable() -> Iterator[tuple[str, Features, Entry]]:
        for name, file in files.items():
            try:
                features, entry = analyse(file)
            except InputError as error:
                faults[name] = str(error)
            else:
                pitch_seconds.append(entry.pop(PITCH_SECONDS, 0))
                yield name, features, entry

    return draft_shard(folder, usable()), faults, sum(pitch_seconds)


def _delete_all_but(folder: Path, stems: set[Path]) -> None:
    for file in sorted(folder.iterdir(), key=lambda file: file.suffix != LIST):
        if file.name not in (INDEX, FILTERS) and file.with_suffix("") not in stems:
            file.unlink()


def _keep_only(folder: Path, mel: MelConfig, wanted: set[str]) -> tuple[set[Path], set[str]]:
    """Copies what is wanted out of shards that hold anything else, or are small and many. Returns shards and clips."""
    shards = {shard.stem: set(shard.clips) for shard in read_shards(folder, mel)}
    small = {stem for stem, clips in shards.items() if len(clips) < SMALL_SHARD}
    merged = small if len(small) > MOST_SMALL_SHARDS else set()
    kept, held = set(), set[str]()
    for stem, clips in shards.items():
        if stem not in merged and clips <= wanted and clips.isdisjoint(held):
            kept.add(stem)
            held |= clips
    if moving := (wanted - held) & set().union(*shards.values()):
        store = FeatureStore(folder)
        entries = {
            name: entry for _, clips in read_shards(folder, mel) for name, entry in clips.items() if name in moving
        }
        for batch in batches(sorted(moving), MOST_IN_A_BATCH):
            kept.add(commit_shard(draft_shard(folder, ((name, store.features(name), entries[name]) for name in batch))))
    return kept, held | moving


def update_store(
    folder: Path, files: dict[str, Path], mel: MelConfig, trim: TrimConfig | None, analyse: Analysis
) -> Update:
    """`files` are by the hash of their content. What `folder` holds must come from this code and these settings."""
    write_index(folder, mel, trim, mel_filters(mel), {})
    stems, held = _keep_only(folder, mel, set(files))
    _delete_all_but(folder, stems)
    # A fault is never remembered: it may have been the disk's.
    lacking = {name: file for name, file in files.items() if name not in held}
    faults: dict[str, str] = {}
    pitch_seconds = 0.0
    for draft, failed, seconds in in_batches(partial(_extract, folder.absolute(), analyse), lacking, "features"):
        # Committed here, so that a worker left behind by a killed build adds nothing to a later one.
        if draft.clips:
            stems.add(folder / commit_shard(draft).name)
        faults |= failed
        pitch_seconds += seconds
    _delete_all_but(folder, stems)
    write_index(folder, mel, trim, mel_filters(mel), faults)
    return Update(len(held), len(lacking) - len(faults), faults, pitch_seconds / worker_count(len(lacking)))

"""Which commands are held out: those on the corpus's lists, or else whole speakers."""

import re
from collections.abc import Callable
from pathlib import PureWindowsPath

import pandas as pd

from edentts.model.errors import require
from edentts.stages.commands.layout import Layout, word_of
from edentts.stages.corpus.listings import MAX_LISTING_BYTES, read_text
from edentts.stages.corpus.tree import AUDIO_RANKS, fold, name_of, stem_of, suffix_of
from edentts.stages.digests import value_digest

HELD_OUT = ("test", "validation")
SHARE = 0.1
FEWEST_SPEAKERS = 3


def speaker_of(file: str, word: str) -> str:
    """What comes before `_nohash_`; or else the name without the word and the take's number. It may be empty."""
    speaker, mark, _ = fold(stem_of(name_of(file))).partition("_nohash_")
    parts = [part for part in re.split(r"[\W_]+", speaker) if part and part not in word.split()]
    return speaker if mark else " ".join(parts[:-1] if parts and parts[-1].isdecimal() else parts)


def _key(path: str) -> tuple[str, str]:
    """The same for any slashes, case, leading folders and audio format."""
    parent, name = (parsed := PureWindowsPath(path)).parent.name, parsed.name
    return word_of(parent), fold(stem_of(name) if suffix_of(name) in AUDIO_RANKS else name)


def _listed(layout: Layout, note: Callable[[str], None]) -> dict[tuple[str, str], str]:
    splits: dict[tuple[str, str], str] = {}
    present = set(map(_key, layout.clips)) if layout.lists else set()
    for file, split in layout.lists.items():
        lines = read_text(file, MAX_LISTING_BYTES, "it is too large for a list of clips; keep fewer lines").splitlines()
        # A list may name more than is there, as the official ones do for a part of the corpus.
        keys = {number: key for number, line in enumerate(lines, 1) if (key := _key(line.strip(' \t",;'))) in present}
        require(bool(keys), f"{file} names none of the clips; write one WORD/FILE on each line, or remove the list")
        if lost := [number for number, line in enumerate(lines, 1) if line.strip() and number not in keys]:
            note(f"{file}:{lost[0]}: this line names no clip, and is skipped ({len(lost)} such in all)")
        for number, key in keys.items():
            require(
                splits.setdefault(key, split) == split,
                f"{file}:{number}: this clip is on both the test and the validation list; remove it from one",
            )
    return splits


def _by_hash(groups: pd.Series, lacking: list[str]) -> pd.Series:
    """A group's hash decides, so new clips move no old one. A split that gets none takes the lowest hash."""
    places = pd.Series({group: int(value_digest(group), 16) / 16**16 for group in groups.unique()}).sort_values()
    splits = (places // SHARE).map(dict(enumerate(lacking))).fillna("train").astype(str)
    for split in lacking:
        if split not in splits.to_numpy():
            splits[splits.index[splits == "train"][:1]] = split
    return groups.map(splits)


def assign_splits(clips: pd.DataFrame, layout: Layout, note: Callable[[str], None]) -> pd.Series:
    """`clips` has `file`, `word` and `recording`."""
    listed = _listed(layout, note)
    splits = pd.Series([listed.get(_key(file), "train") if listed else "train" for file in clips.file], clips.index)
    if lacking := [split for split in HELD_OUT if split not in listed.values()]:
        free = clips[splits == "train"]
        speakers = pd.Series(map(speaker_of, free.file, free.word), free.index, dtype=str)
        if speakers.nunique() < FEWEST_SPEAKERS:
            note("the file names tell too few speakers apart, so clips are held out singly; accuracy will flatter")
            speakers = free.recording
        splits[free.index] = _by_hash(speakers.mask(speakers == "", free.recording), lacking)
    return splits

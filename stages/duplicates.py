"""Finds clips that hold the same audio, whatever their format, rate or level."""

import re

import numpy as np
import pandas as pd

from edentts.model.audio.quality import sketch_vectors

SAME = 0.99  # MP3 and Vorbis copies score above this, and different clips of one speaker under 0.8
SAME_SECONDS = 0.005
BLOCK = 128


def same_audio(sketches: list[str], seconds: np.ndarray) -> np.ndarray:
    """A number for each clip, which its copies share. Only clips of one length are compared."""
    order = np.argsort(seconds, kind="stable")
    vectors, seconds = sketch_vectors(sketches)[order], seconds[order]
    earliest = np.searchsorted(seconds, seconds - SAME_SECONDS)
    originals = np.arange(len(order))
    for start in range(0, len(order), BLOCK):
        block, first = slice(start, start + BLOCK), earliest[start]
        alike = vectors[block] @ vectors[first : start + BLOCK].T > SAME
        for row in np.flatnonzero(np.count_nonzero(alike, axis=1) > 1):
            clip = start + row
            originals[clip] = originals[earliest[clip] + alike[row, earliest[clip] - first :].argmax()]
    return originals[np.argsort(order)]


def duplicate_causes(clips: pd.DataFrame) -> pd.Series:
    """Why each duplicate is set aside. One copy stays, unless the copies' transcripts differ."""
    clips = clips.assign(audio=same_audio(list(clips.sketch), clips.file_seconds.to_numpy()))
    copies = clips[clips.audio.duplicated(keep=False)].sort_values("file", kind="stable")
    groups: dict[int, list] = {}
    for clip in copies.assign(words=[re.sub(r"\W+", "", each.casefold()) for each in copies.spoken]).itertuples():
        groups.setdefault(clip.audio, []).append(clip)
    causes = {}
    for first, *others in groups.values():
        if differing := next((clip for clip in others if clip.words != first.words), None):
            for clip in (first, *others):
                other = differing if clip.words == first.words else first
                causes[clip.Index] = f"a duplicate of {other.file} with a different transcript; remove the wrong one"
        else:
            for clip in others:
                kind = "the same bytes" if clip.recording == first.recording else "the same audio in another file"
                causes[clip.Index] = f"a duplicate of {first.file} ({kind}); remove one"
    return pd.Series(causes, dtype=str)

"""From what a listing calls a clip to its audio file."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from edentts.stages.corpus.speakers import home_of
from edentts.stages.corpus.tree import (
    AUDIO_RANKS,
    MAX_DEPTH,
    Folder,
    Tree,
    fold,
    name_of,
    parent_of,
    parts_of,
    stem_of,
    suffix_of,
)

AUDIO_FOLDERS = (("wavs",), ("wav",), ("audio",), ("clips",), ())
Index = dict[str, list[str]]  # from a folded stem to files


class AudioFinder:
    """For the listings in one folder. Unless `trusted`, it finds nothing outside the tree."""

    def __init__(self, tree: Tree, folder: str, trusted: bool) -> None:
        self.tree, self.folder, self.trusted = tree, folder, trusted
        self.home = home_of(folder, tree.root)
        self.searches_below = False
        self.near: dict[str, list[Index]] = {}
        self.indexes: dict[str | None, Index] = {}

    def adapt(self, rows: Iterable[Iterable[str]]) -> None:
        """Other folders are searched only if most clips are missing, since they may hold rejected takes."""
        self.searches_below = False
        found = [any(map(self.matches, cells)) for cells in rows]
        self.searches_below = 2 * sum(found) < len(found)

    def _index(self, folder: Folder | None) -> Index:
        """Of one folder, or of all."""
        if (key := folder.path if folder else None) not in self.indexes:
            index = self.indexes[key] = {}
            for each in [folder] if folder else self.tree.walk(self.home):
                for name in each.audio:
                    stem, file = fold(stem_of(name)), each.file(name)
                    index.setdefault(stem, []).append(file)
                    if stem.startswith("0") and stem[1:].isdigit():
                        index.setdefault(stem.lstrip("0") or "0", []).append(file)  # spreadsheets drop leading zeros
        return self.indexes[key]

    def _places(self, written: str) -> list[Folder]:
        """The folder as written, or else the longest end of it that is here: it may be another machine's."""
        if written.startswith("/") or ".." in written or written[1:2] == ":":
            exact = os.path.normpath(Path(self.folder, written))
            inside = Path(os.path.relpath(exact, self.tree.root)).parts
            if ".." not in inside and (found := self.tree.descend(self.tree.root, *inside)):
                return [found]
            if self.trusted and os.path.isdir(exact) and self.tree.folder(exact).audio:  # noqa: PTH112
                return [self.tree.folder(exact)]
        parts = [part for part in written.split("/") if part not in ("", ".", "..")][-MAX_DEPTH:]
        for start in range(len(parts) + 1):
            for base in (self.folder, self.home, self.tree.root)[: 3 if parts[start:] else 2]:
                places = AUDIO_FOLDERS[::-1] if parts[start:] else AUDIO_FOLDERS
                tried = (self.tree.descend(base, *place, *parts[start:]) for place in places)
                if folders := [folder for folder in tried if folder and folder.audio]:
                    return folders
        return []

    def matches(self, clip: str) -> list[str]:
        before, slash, name = clip.replace("\\", "/").rpartition("/")
        if (written := before + slash) not in self.near:
            self.near[written] = [self._index(folder) for folder in self._places(written)]
        key = fold(name)
        stem = stem_of(key) if suffix_of(key) in AUDIO_RANKS else key
        for index in [*self.near[written], self._index(None)] if self.searches_below else self.near[written]:
            if files := index.get(stem) or index.get(key):
                return files
        return []

    def find(self, clip: str, speaker: str) -> list[str]:
        """One file, unless there is none or the listing leaves it open."""
        if len(files := self.matches(clip)) < 2:
            return files
        *folders, name = re.split(r"[\\/]", clip)
        hints = {*map(fold, folders), fold(speaker)}

        def fit(file: str) -> tuple[int, bool, bool]:
            shared = hints.intersection(map(fold, parts_of(parent_of(file), self.home)))
            return len(shared), name_of(file) == name, stem_of(name_of(file)) in (name, stem_of(name))

        best = max(map(fit, files))
        files = sorted((file for file in files if fit(file) == best), key=lambda file: AUDIO_RANKS[suffix_of(file)])
        return files[:1] if len(set(map(stem_of, files))) == 1 else files

    def why_not(self, clip: str) -> str:
        if not clip:
            return "it names no audio file; name one, or remove the line"
        is_there = suffix_of(clip) in AUDIO_RANKS and os.path.isfile(Path(self.folder, clip))  # noqa: PTH113
        if is_there and not self.trusted:
            return f"{clip} is hidden or outside the corpus's folder; move it in, or name this listing as the source"
        path = PureWindowsPath(clip)
        name = f"{path.stem if suffix_of(clip) in AUDIO_RANKS else path.name}.*"
        within = () if path.anchor else path.parts[:-1]
        tried = ["/".join((*place, *within, name)) for place in AUDIO_FOLDERS if place != within[:1] or not place]
        everywhere = f", and every folder in {self.home}" if self.searches_below else ""
        return f"no audio file; tried {', '.join([clip] * bool(path.anchor) + tried)}{everywhere}"

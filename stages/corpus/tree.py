"""The audio and text files under a folder. Paths are strings here: pathlib would cost more than the disk does."""

import os
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from edentts.model.errors import InputError, require
from edentts.stages import paths

MAX_DEPTH = 16
MAX_FILES = 2_000_000

# What libsndfile reads, best first: of two files that differ only in this, the earlier is taken.
READABLE = (
    *("wav", "wave", "flac", "aiff", "aif", "aifc", "w64", "rf64", "bwf", "caf", "au", "snd", "sph", "nist", "sf"),
    *("ircam", "voc", "paf", "pvf", "svx", "8svx", "iff", "sd2", "sds", "avr", "htk", "wve", "xi"),
    *("opus", "ogg", "oga", "mp3", "mp2"),
)
UNREADABLE = ("m4a", "aac", "mp4", "webm", "wma", "amr", "3gp")
AUDIO_RANKS = {suffix: rank for rank, suffix in enumerate(READABLE + UNREADABLE)}
TEXT_SUFFIXES = {"csv", "tsv", "psv", "txt", "lab", "list", "data", "json", "jsonl", "ndjson"}
LITTER = (".", "~$", "__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "lost+found")
# A project may be its own corpus, and what a build writes is no part of that.
OUTPUTS = [
    *(path for path in vars(paths).values() if isinstance(path, Path)),
    paths.EVALUATION.parent,
]


def fold(name: str) -> str:
    """One spelling for names that differ in case, or in how accents are stored."""
    return unicodedata.normalize("NFC", name).casefold()


def suffix_of(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return suffix.lower() if stem else ""


def stem_of(name: str) -> str:
    return name.rpartition(".")[0]


def name_of(path: str) -> str:
    return path.rpartition(os.sep)[2]


def parent_of(path: str) -> str:
    return path.rpartition(os.sep)[0]


def parts_of(path: str, root: str) -> list[str]:
    return path.removeprefix(root).split(os.sep)[1:]  # noqa: PTH206


@dataclass
class Folder:
    path: str
    audio: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)

    def file(self, name: str) -> str:
        return f"{self.path}{os.sep}{name}"

    @cached_property
    def folded_folders(self) -> dict[str, str]:
        return {fold(name): name for name in self.folders}


class Tree:
    """Lists each folder once, and only when asked."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.listed: dict[str, Folder] = {}
        self.outputs: set[str] = set()
        self.files = 0

    def folder(self, path: str) -> Folder:
        if path not in self.listed:
            self.listed[path] = self._list(path)
        return self.listed[path]

    def _list(self, path: str) -> Folder:
        folder = Folder(path)
        if Path(path, paths.GRAPH).exists():
            self.outputs |= {folder.file(str(output)) for output in OUTPUTS}
        with os.scandir(path) as entries:
            for entry in entries:
                self.files += 1
                if self.files > MAX_FILES:
                    raise InputError(f"{self.root} has over {MAX_FILES:,} files; name a part of it")
                if entry.name.startswith(LITTER) or entry.path in self.outputs:
                    continue
                if entry.is_dir():
                    folder.folders.append(entry.name)
                elif (suffix := suffix_of(entry.name)) in AUDIO_RANKS and entry.is_file():
                    folder.audio.append(entry.name)
                elif suffix in TEXT_SUFFIXES and entry.is_file():
                    folder.texts.append(entry.name)
        for names in (folder.audio, folder.texts, folder.folders):
            names.sort()
        return folder

    def descend(self, start: str, *names: str) -> Folder | None:
        folder = self.folder(start)
        for name in names:
            if not (found := folder.folded_folders.get(fold(name))):
                return None
            folder = self.folder(folder.file(name if found != name and name in folder.folders else found))
        return folder

    def walk(self, start: str) -> list[Folder]:
        """Follows links, but into no folder twice and never back up."""
        seen = {str(parent) for parent in Path(start).resolve().parents}
        found, level = [], [start]
        for _ in range(MAX_DEPTH + 1):
            below: list[str] = []
            for path in level:
                if (real := os.path.realpath(path)) not in seen:
                    seen.add(real)
                    found.append(folder := self.folder(path))
                    below += map(folder.file, folder.folders)
            if not (level := below):
                break
        require(not level, f"{start} has folders over {MAX_DEPTH} deep; name the one that holds the corpus")
        return found

"""Who speaks, where no column says."""

import re
import unicodedata
from pathlib import Path

from edentts.stages import paths
from edentts.stages.corpus.tree import fold, name_of, parent_of, parts_of

INCOMING = paths.INCOMING.name
AUDIO_FOLDER = re.compile(r"(wav(e|s|es)?|flac|mp3)([\d_-].*)?|audios?|clips|recordings", re.IGNORECASE)
LISTING_FOLDER = re.compile(r"etc|filelists?|manifests?", re.IGNORECASE)
# Folders that sort one person's files, and so name nobody.
NAMELESS = re.compile(
    rf"{AUDIO_FOLDER.pattern}|{LISTING_FOLDER.pattern}|data|train(ing)?|test(ing)?|dev|eval|val(id|idation)?"
    r"|(session|take|day|batch|part|chapter|shard)[ _-]?\d+|\d{4}-\d\d-\d\d.*",
    re.IGNORECASE,
)
LIBRITTS_ID = re.compile(r"(\d+)_\d+_\d{6}_\d{6}")


def home_of(folder: str, root: str) -> str:
    """The nearest folder, from this one up to the root, that is named after a corpus or a speaker."""
    names = [Path(root).resolve().name, *parts_of(folder, root)]
    if INCOMING in names[:-1]:
        for _ in names[names.index(INCOMING) + 2 :]:
            folder = parent_of(folder)
        return folder
    while folder != root and NAMELESS.fullmatch(name_of(folder)):
        folder = parent_of(folder)
    return folder


def speaker_of(home: str, root: str) -> str:
    name = Path(root).resolve().name if home == root else name_of(home)
    return re.sub(r"^cmu_us_(\w+)_arctic$", r"\1", name)


class Speakers:
    """Two corpora that happen to share a name, such as `0`, still have two speakers."""

    def __init__(self) -> None:
        self.names: dict[tuple[str, str], str] = {}
        self.taken: set[str] = set()

    def name(self, corpus: str, speaker: str) -> str:
        if (key := (corpus, fold(speaker))) not in self.names:
            # Common Voice names each speaker with 128 hex digits.
            short = speaker[:12] if re.fullmatch("[0-9a-f]{64,}", speaker) else unicodedata.normalize("NFC", speaker)
            name, number = short, 1
            while name in self.taken:
                name = f"{short}-{(number := number + 1)}"
            self.names[key] = name
            self.taken.add(name)
        return self.names[key]

    def joined(self, speaker: str) -> str:
        """The speaker of that name, however it is typed, or else a new one."""
        same = [name for name in sorted(self.taken) if fold(name) == fold(speaker)]
        return speaker if speaker in same else same[0] if same else self.name(INCOMING, speaker)

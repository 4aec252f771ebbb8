"""What is worth telling about a corpus, though it loses no listed clip."""

from collections import Counter
from collections.abc import Iterator

from edentts.stages.corpus.contents import Corpus
from edentts.stages.corpus.problem import Problem
from edentts.stages.corpus.tree import Folder, name_of, parent_of, suffix_of

CROWD_SPEAKERS, FEW_CLIPS = 5, 10


def crowd(corpus: Corpus, source: str) -> Iterator[Problem]:
    clips = Counter(row.speaker for row in corpus.rows.values())
    few = sum(count < FEW_CLIPS for count in clips.values())
    if few >= CROWD_SPEAKERS and 2 * few > len(clips):
        cause = f"{few} of {len(clips)} speakers have under {FEW_CLIPS} clips, too few to learn a voice from"
        yield Problem(source, None, f"{cause}; keep the speakers with the most")


def lone_audio(corpus: Corpus, folders: list[Folder]) -> Iterator[Problem]:
    for folder in folders:
        for file in map(folder.file, folder.audio):
            if file not in corpus.named:
                yield Problem(file, None, "this audio file has no transcript, so it is not used")


def lone_texts(corpus: Corpus, folders: list[Folder], paired: set[str]) -> Iterator[Problem]:
    """Only among other clips' text files: elsewhere a text file is a licence or a README."""
    read = {row.file for row in corpus.rows.values()}
    used = set(map(parent_of, read & paired))
    for folder in folders:
        if folder.path in used or (used and name_of(parent_of(folder.path)) == "txt"):
            for file in map(folder.file, folder.texts):
                if file not in paired and file not in read and suffix_of(file) in ("txt", "lab"):
                    yield Problem(file, None, "this text file has no audio file, so it is not used")

"""The Speech Commands layout: a folder of clips for each word."""

from pathlib import Path
from typing import NamedTuple

from edentts.model.errors import require
from edentts.stages.corpus.sources import corpus_folder, source_digest
from edentts.stages.corpus.tree import Folder, Tree, fold, name_of, parent_of, stem_of
from edentts.stages.corpus.urls import is_url
from edentts.stages.digests import group_digest, value_digest

KNOWN_NAME = "speech-commands"
KNOWN_URL = (
    "https://storage.googleapis.com/download.tensorflow.org/data/speech_commands_v0.01.tar.gz"
    "#sha256=743935421bb51cccdb6bdd152e04c5c70274e935c82119ad7faeec31780d811d"
)
PAPER_WORDS = ["yes", "no", "up", "down", "left", "right", "on", "off", "stop", "go"]
LISTS = {"testing_list": "test", "test_list": "test", "validation_list": "validation"}
MAX_WORDS, MAX_WORD_LENGTH = 200, 40


class Layout(NamedTuple):
    clips: dict[str, str]  # each file's word
    lists: dict[str, str]  # each list's split


def word_of(folder_name: str) -> str:
    return " ".join(fold(folder_name).replace("_", " ").split())


def local_commands(source: str) -> Path | None:
    if source == KNOWN_NAME or is_url(source):
        return None
    path = Path(source).expanduser()
    require(
        bool(source) and path.exists(),
        f"no commands at {source!r}; name a folder of word folders, an archive, an http(s) URL or {KNOWN_NAME}",
    )
    return path.absolute()


def _location(source: str) -> str:
    return str(local_commands(source) or (KNOWN_URL if source == KNOWN_NAME else source))


def commands_folder(source: str) -> Path:
    """Fetches and unpacks the source unless that is done."""
    return corpus_folder(_location(source), 0)


def commands_digest(source: str) -> str:
    """Changes when the clips, their words or the lists do. It fetches nothing."""
    if (folder := local_commands(source)) and folder.is_dir():
        layout = read_layout(folder)
        files = [*layout.clips, *layout.lists]
        return value_digest(
            [[file.removeprefix(str(folder)) for file in files], group_digest(f"commands {source}", files)]
        )
    return source_digest(_location(source), 0)


def _word_folders(folders: list[Folder], root: Path) -> list[Folder]:
    families: dict[str, list[Folder]] = {}
    for folder in folders[1:]:
        if folder.audio and not name_of(folder.path).startswith("_"):  # such as _background_noise_
            families.setdefault(parent_of(folder.path), []).append(folder)
    parents = [parent for parent, family in families.items() if len(family) > 1]
    require(bool(parents), f"{root} has no two folders of clips side by side; put each word's clips in its own folder")
    require(len(parents) == 1, f"both {' and '.join(parents[:2])} have folders of clips; name one, or merge them")
    return families[parents[0]]


def read_layout(root: Path) -> Layout:
    folders = Tree(str(root)).walk(str(root))
    family = _word_folders(folders, root)
    require(len(family) <= MAX_WORDS, f"{root} has over {MAX_WORDS} word folders; name a folder with fewer")
    clips: dict[str, str] = {}
    for folder in family:
        word = word_of(name_of(folder.path))
        require(
            len(word) <= MAX_WORD_LENGTH and word.isprintable() and bool(word),
            f"{folder.path!r} is not named for a word of up to {MAX_WORD_LENGTH} characters; rename it",
        )
        clips |= {folder.file(name): word for name in folder.audio}
    above = [folder for folder in folders if Path(family[0].path).is_relative_to(folder.path)]
    texts = [(folder.file(name), LISTS.get(fold(stem_of(name)))) for folder in above for name in folder.texts]
    return Layout(clips, {file: split for file, split in texts if split})

"""A study's folder, and the key that says which clip is which."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from edentts.model.errors import InputError, require

FORMAT = 1  # of the key and of the ratings file
DEFAULT_SYSTEMS = ("recordings", "vocoded", "voice", "piper", "anchor")
SENTENCES = 20
STUDIES = Path("listening")
SENTENCE_LIST = STUDIES / "sentences.txt"
# Inside a study's folder. Listeners get the page or its zip, and nothing else.
KEY, PAGE, ZIP, RATINGS, SPEEDS, RESULTS = "key.json", "page", "page.zip", "ratings", "speeds", "results"


@dataclass(frozen=True)
class Request:
    """What was asked for, beyond the default systems."""

    voices: dict[str, str]  # name: folder or models:/ address
    audio: dict[str, str]  # name: folder
    sentences: int | None

    @classmethod
    def parse(cls, voices: list[str], audio: list[str], sentences: int | None) -> "Request":
        """From options written NAME=SOURCE."""
        require(sentences is None or sentences >= 2, f"--sentences must be at least 2, not {sentences}")
        names = list(DEFAULT_SYSTEMS)
        for name, source in (option.split("=", 1) for option in voices + audio):
            require_name(name, "system")
            require(name.lower() not in names, f"another system is named {name!r}; write NEW-NAME={source}")
            names.append(name.lower())
        return cls(dict(each.split("=", 1) for each in voices), dict(each.split("=", 1) for each in audio), sentences)

    def is_met_by(self, made: "Request") -> bool:
        """Whether a study made for `made` has everything asked for here."""
        return (
            self.voices.items() <= made.voices.items()
            and self.audio.items() <= made.audio.items()
            and self.sentences in (None, made.sentences or SENTENCES)
        )


@dataclass(frozen=True)
class Sentence:
    name: str  # from its text, so that audio made for another list is never taken for it
    text: str
    speaker: str
    recording: str


@dataclass(frozen=True)
class Key:
    format: int
    study: str
    request: Request
    language: str
    sentences: list[Sentence]
    clips: dict[str, list[str]]  # system: its clip for each sentence
    labels: dict[str, str]  # system: its name in the results
    practice: list[str]
    gold: str
    trap: str
    trap_answer: float
    lufs: float
    provenance: dict[str, Any]  # of each voice

    @property
    def trials(self) -> list[str]:
        """Every clip that a listener must rate, in an order that tells nothing."""
        return sorted([self.gold, self.trap, *(clip for clips in self.clips.values() for clip in clips)])


def require_name(name: str, of: str) -> None:
    require(
        bool(re.fullmatch(r"[^\W_][\w.-]{0,39}", name)),
        f"{name!r} cannot name a {of}; use up to 40 letters, digits, dots and dashes, and begin with a letter or digit",
    )


def study_folder(name: str) -> Path:
    require_name(name, "study")
    require(name != SENTENCE_LIST.name, f"{name} is the sentence list; choose another name for the study")
    return STUDIES / name


def clip_file(study: Path, clip: str) -> Path:
    return study / PAGE / "audio" / f"{clip}.wav"


def read_key(study: Path) -> Key:
    try:
        document = json.loads((study / KEY).read_bytes())
        require(document["format"] <= FORMAT, f"{study} is from a newer edentts; upgrade edentts to use it")
        return TypeAdapter(Key).validate_python(document)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
        raise InputError(
            f"{study / KEY} is missing or damaged; restore it from the study's run in `edentts ui`, "
            "or make another study with --study NAME"
        ) from error

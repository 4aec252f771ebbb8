"""What reading a corpus gives, and the checks that a clip of any layout passes."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from edentts.stages.corpus.problem import ListingError, Problem
from edentts.stages.corpus.tree import UNREADABLE, name_of, suffix_of

MAX_TEXT = 5000
NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff]")


class Row(NamedTuple):
    file: str  # where the text is written
    line: int | None
    speaker: str
    written: str  # decides the split
    text: str

    @property
    def listing(self) -> Path:
        return Path(self.file)


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


@dataclass
class Corpus:
    rows: dict[str, Row] = field(default_factory=dict)  # by audio file
    problems: list[Problem] = field(default_factory=list)  # lines that are set aside
    notes: list[Problem] = field(default_factory=list)  # these lose no listed clip
    layouts: list[str] = field(default_factory=list)
    named: set[str] = field(default_factory=set)  # audio files that are accounted for, kept or not

    @cached_property
    def clips(self) -> dict[Path, Row]:
        return {Path(file): row for file, row in self.rows.items()}

    @property
    def layout(self) -> str:
        return "; ".join(dict.fromkeys(self.layouts))

    def add(self, audio: str, row: Row, fault: str = "") -> None:
        self.named.add(audio)
        text = _tidy(row.text)
        row = Row(row.file, row.line, row.speaker, text if row.written == row.text else _tidy(row.written), text)
        if fault := fault or self._fault(audio, row):
            self.problems.append(Problem(row.file, row.line, fault))
        elif (first := self.rows.setdefault(audio, row))[2:] != row[2:]:
            place = Problem(first.file, first.line, "another text or speaker")
            raise ListingError(row.file, row.line, f"{audio} is also in {place}; name one listing as the source")

    def _fault(self, audio: str, row: Row) -> str:
        name = name_of(audio)
        if not row.text:
            return f"{name} has no transcript; write one"
        if len(row.text) > MAX_TEXT:
            return f"its transcript has over {MAX_TEXT} characters; cut the clip into sentences"
        if NOT_TEXT.search(name + row.speaker + row.text + row.written):
            return "its name or its transcript has control codes or is not UTF-8; type it again"
        if suffix_of(name) in UNREADABLE:
            return f"{name} is in a format that cannot be read; convert it to WAV or FLAC"
        if (first := self.rows.get(audio)) and first.file == row.file:
            return f"{name} is already {f'on line {first.line}' if first.line else 'listed'}; remove one"
        return ""

"""Text of any length, cut into pieces that are spoken one at a time."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from edentts.model.text.normalize import is_speakable, normalize

MAX_CHARACTERS = 240
CLAUSE_PAUSE, SENTENCE_PAUSE, PARAGRAPH_PAUSE = 0.1, 0.3, 0.6
# The stop after an initial, as in "J. Smith" or "U.S. law", ends no sentence.
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[A-HJ-Z]\.) |(?<=[.?!]') ")
CLAUSE_END = re.compile(r"(?<=[,;:]) ")


class Phrase(NamedTuple):
    spoken: str
    pause_before: float  # seconds


def _fit(sentence: str) -> list[str]:
    pieces: list[str] = []
    for clause in CLAUSE_END.split(sentence):
        for part in textwrap.wrap(clause, MAX_CHARACTERS):
            if pieces and len(pieces[-1]) + len(part) < MAX_CHARACTERS:
                pieces[-1] += " " + part
            else:
                pieces.append(part)
    return pieces


def split_phrases(text: str) -> Iterator[Phrase]:
    """By paragraph, then sentence, then clause, then word."""
    pause = 0.0
    for paragraph in re.split(r"\n[^\S\n]*\n", text):
        for sentence in filter(is_speakable, SENTENCE_END.split(normalize(paragraph).strip())):
            for piece in filter(is_speakable, _fit(sentence)):
                yield Phrase(" " + (piece if piece.rstrip("'")[-1] in ",;:.?!" else piece + ","), pause)
                pause = CLAUSE_PAUSE
            pause = SENTENCE_PAUSE
        pause = PARAGRAPH_PAUSE if pause else 0.0

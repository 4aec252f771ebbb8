"""Text of any length, cut into pieces that are spoken one at a time."""

import logging
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from edentts.model.errors import require
from edentts.model.text.config import ENGLISH, TextConfig
from edentts.model.text.english.letters import INITIAL_STOP
from edentts.model.text.layout import split_blocks
from edentts.model.text.normalize import is_speakable, read
from edentts.model.text.symbols import SymbolTable
from edentts.model.text.tokens import tokenize
from edentts.model.text.unspeakable import describe

MAX_CHARACTERS = 240
CLAUSE_PAUSE, SENTENCE_PAUSE, PARAGRAPH_PAUSE = 0.1, 0.3, 0.6
SENTENCE_END = re.compile(rf"(?<=[.?!])(?!{INITIAL_STOP}) ")
CLAUSE_END = re.compile(r"(?<=[,;:]) ")

logger = logging.getLogger("edentts")


class Phrase(NamedTuple):
    spoken: str
    pause_before: float  # seconds


class Utterance(NamedTuple):
    tokens: list[int]
    pause_before: float


def _fit(sentence: str) -> list[str]:
    if len(sentence) <= MAX_CHARACTERS:
        return [sentence]
    pieces: list[str] = []
    for clause in CLAUSE_END.split(sentence):
        for part in textwrap.wrap(clause, MAX_CHARACTERS, break_on_hyphens=False):
            if pieces and len(pieces[-1]) + len(part) < MAX_CHARACTERS:
                pieces[-1] += " " + part
            else:
                pieces.append(part)
    return pieces


def spoken_form(text: str, config: TextConfig) -> str:
    """Warns of what it leaves out."""
    spoken, skipped = read(text, config)
    if skipped:
        logger.warning("skipped %s: no sound in %s; add a lexicon entry", describe(skipped), config.language)
    return spoken


def split_phrases(text: str, config: TextConfig = ENGLISH) -> Iterator[Phrase]:
    """By paragraph, then sentence, then clause, then word."""
    pause, last = 0.0, ""
    for block, opens_paragraph in split_blocks(text):
        if last and opens_paragraph:
            pause = PARAGRAPH_PAUSE
        for sentence in filter(is_speakable, SENTENCE_END.split(spoken_form(block, config).strip())):
            if pause == SENTENCE_PAUSE and last[-1] in "?!" and sentence[0].islower():
                pause = CLAUSE_PAUSE  # "Stop!" she said.
            for last in filter(is_speakable, _fit(sentence)):
                yield Phrase(" " + (last if last.rstrip("'")[-1] in ",;:.?!" else last + ","), pause)
                pause = CLAUSE_PAUSE
            pause = SENTENCE_PAUSE


def utterances(text: str, config: TextConfig, symbols: SymbolTable) -> Iterator[Utterance]:
    """All that lies between a text and a voice's acoustic model."""
    said_anything = False
    for spoken, pause in split_phrases(text, config):
        tokens = tokenize(spoken, config)
        if unknown := symbols.unknown(tokens):
            logger.warning("skipped %s in %r: the voice never learned them", describe(unknown), spoken.strip())
        if any(token.isalnum() and token not in unknown and token not in "ˈˌː" for token in tokens):
            yield Utterance(symbols.encode(tokens), pause)
            said_anything = True
    require(said_anything, "nothing to say: the text has no words or numbers that this voice can speak")

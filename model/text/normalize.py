"""Written text to its spoken form."""

import re
from typing import NamedTuple

from edentts.model.text.config import ENGLISH, TextConfig
from edentts.model.text.english.spelling import spell_english
from edentts.model.text.languages import is_written_in
from edentts.model.text.lexicon import PHONEMES, release
from edentts.model.text.numbers import SIGNS, spell_other
from edentts.model.text.typography import clean, punctuate

# Anything else is a sign that no rule had a word for, or a letter that may be of another script.
UNUSUAL = re.compile(r"[^A-Za-z0-9 ,:;.!?'\"*_()\[\]{}|•·—-]")


class Reading(NamedTuple):
    spoken: str
    skipped: list[str]  # characters that have no sound in this language


def is_speakable(text: str) -> bool:
    return any(character.isalnum() or character in SIGNS for character in text)


def _spell(text: str, config: TextConfig, skipped: set[str]) -> str:
    def keep_if_readable(match: re.Match[str]) -> str:
        character = match[0]
        if character in SIGNS + "−" or character.isdecimal() or is_written_in(character, config.language):
            return character
        skipped.add(character)
        return " "

    text = spell_english(text) if config.is_english else spell_other(text, config.language)
    return punctuate(UNUSUAL.sub(keep_if_readable, text))


def read(text: str, config: TextConfig = ENGLISH) -> Reading:
    """As in the paper, a space comes first and a stop last: they take the silence at each end of a clip."""
    skipped: set[str] = set()
    text, held = config.entries.hold(clean(text))
    # A respelling stands as it is, unless it has more than letters in it.
    held = [
        each if PHONEMES.fullmatch(each) or re.fullmatch("[A-Za-z' -]+", each) else _spell(each, config, skipped)
        for each in held
    ]
    text = release(_spell(text, config, skipped), held).strip()
    spoken = " " + (text if text.rstrip("'")[-1] in ".?!" else text + ".") if is_speakable(text) else ""
    return Reading(spoken, sorted(skipped))


def normalize(text: str, config: TextConfig = ENGLISH) -> str:
    return read(text, config).spoken

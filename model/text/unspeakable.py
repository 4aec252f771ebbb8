"""What a text holds that no voice can say."""

import unicodedata

from edentts.model.text.config import TextConfig
from edentts.model.text.normalize import read

NAMED = 8


def unspeakable(text: str, config: TextConfig) -> list[str]:
    """The distinct characters that are left out: emoji, signs with no word, and letters of other scripts."""
    return read(text, config).skipped


def describe(characters: list[str]) -> str:
    """By name too, since many cannot be seen."""
    names = [f"{each!r} ({unicodedata.name(each, f'U+{ord(each):04X}').lower()})" for each in characters[:NAMED]]
    return ", ".join(names) + (f" and {len(characters) - NAMED} more" if len(characters) > NAMED else "")

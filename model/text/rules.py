"""A rule is a pattern and what to say for it. Patterns repeat only from an anchor or to a bound, so time is linear."""

import re
from collections.abc import Callable, Iterable
from functools import partial

Match = re.Match[str]
Speller = Callable[[Match], str]
Rule = tuple[str, str | Speller]


def one_of(choices: Iterable[str] | str) -> str:
    """A pattern for any of these, longest first. A string lists them between spaces."""
    listed = choices.split() if isinstance(choices, str) else choices
    return f"(?:{'|'.join(map(re.escape, sorted(listed, key=len, reverse=True)))})"


def table(entries: str) -> dict[str, str]:
    """From "written spoken words, written spoken words"."""
    return {written: spoken for written, _, spoken in (entry.strip().partition(" ") for entry in entries.split(","))}


def preceding(match: Match) -> str:
    """Enough of the text before a match to hold a word or two."""
    return match.string[max(match.start() - 32, 0) : match.start()]


def following(match: Match, group: int = 0) -> str:
    return match.string[match.end(group) : match.end(group) + 32]


def apply(rules: Iterable[Rule], text: str) -> str:
    for pattern, spell in rules:
        text = re.sub(pattern, spell if isinstance(spell, str) else partial(_set_apart, spell), text)
    return text


def _set_apart(spell: Speller, match: Match) -> str:
    if (spoken := spell(match)) == match[0]:
        return spoken
    before, after = preceding(match)[-1:], following(match)[:1]
    return " " * before.isalnum() + spoken + " " * after.isalnum()

"""What a column's heading, or a JSON key, says that it holds."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

_SOUND = "(audio|wave?|clip|sound|recording|mp3|utt|utterance)"
_TEXT = "(text[eo]?|transcri(pt|ption)|sentence)s?"
# Each role's spellings, the most telling first, without case, spaces or punctuation.
HEADINGS = {
    "audio": (
        f"{_SOUND}?(file|filename|filepath|path)|datei(name)?|fichier|archivo",
        "(audio|wave?|clip|sound|recording|mp3)(name)?",
        f"({_SOUND}|file)id",
        "id|key|name",
    ),
    "text": (
        f"(raw|original|written){_TEXT}|{_TEXT}(raw|original)|written",
        "transcri(pt|ption)s?(text)?",
        "text[eo]?s?",
        "sentences?(text)?|satz|phrase|frase",
        "(utterance|prompt|script|caption|line|words)(text)?",
    ),
    "spoken": (f"(normali[sz]ed|norm|spoken)({_TEXT}|form)?|{_TEXT}(normali[sz]ed|norm)",),
    "speaker": (
        "speakername",
        "speaker|spk|sprecher|locuteur",
        "(speaker|spk|client|reader)id",
        "reader|narrator|voice",
    ),
    "start": ("offset|start(time)?",),
    "end": ("end(time)?",),
    "duration": ("duration",),
}


class Entry(NamedTuple):
    """A line of a listing, before its audio file is found."""

    line: int | None
    clip: str
    written: str
    text: str
    speaker: str = ""
    span: tuple[str, str, str] | None = None  # start, end and duration, as written


class Fault(NamedTuple):
    line: int | None
    cause: str


class Listing(NamedTuple):
    layout: str
    entries: list[Entry | Fault]
    names_text: bool = True  # False where the text is only taken from its position


@lru_cache(maxsize=256)
def roles_of(headings: tuple[str, ...]) -> dict[str, list[int]]:
    """The columns that could fill each role, best first."""
    keys = [re.sub(r"\(.*\)|[\W_]", "", heading.casefold()) if len(heading) < 60 else "" for heading in headings]
    found = {
        role: [column for pattern in patterns for column, key in enumerate(keys) if re.fullmatch(pattern, key)]
        for role, patterns in HEADINGS.items()
    }
    return {role: columns for role, columns in found.items() if columns}


def describe(headings: Sequence[str], columns: Mapping[str, int]) -> str:
    shown = [role for role in ("audio", "text", "spoken", "speaker") if role in columns]
    return ", ".join(f"{role} from `{headings[columns[role]]}`" for role in shown)


def entry_from(line: int | None, cells: Sequence[str], columns: Mapping[str, int]) -> Entry:
    cell = dict.fromkeys(HEADINGS, "") | {role: cells[at] for role, at in columns.items() if at < len(cells)}
    span = cell["start"], cell["end"], cell["duration"]
    written, text = cell["text"] or cell["spoken"], cell["spoken"] or cell["text"]
    return Entry(line, cell["audio"], written, text, cell["speaker"], span if any(span) else None)

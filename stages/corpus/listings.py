"""Reads a file that lists clips, whatever its kind."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from edentts.stages.corpus.columns import Entry, Fault, Listing, describe, entry_from, roles_of
from edentts.stages.corpus.delimited import SAMPLE_LINES, read_delimited
from edentts.stages.corpus.finder import AudioFinder
from edentts.stages.corpus.problem import ListingError
from edentts.stages.corpus.tree import name_of, suffix_of

ARCTIC_LISTING = "txt.done.data"
ARCTIC_LINE = re.compile(r'\(\s*(\S+)\s+"(.*)"\s*\)')
REMARK = re.compile(r"\n(```|# |// )[^|\t,;\n]*(?![^\n])")  # comments, and the fence around pasted text
MAX_LISTING_BYTES = 256 << 20
MAX_LINE = 100_000


def read_text(file: str, max_bytes: int, too_big: str) -> str:
    with open(file, encoding="utf-8-sig") as opened:  # noqa: PTH123
        if os.fstat(opened.fileno()).st_size > max_bytes:
            raise ListingError(file, None, too_big)
        try:
            text = opened.read()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise ListingError(file, line, "this is not UTF-8; save the file as UTF-8") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ListingError(file, line, "this is not UTF-8 text, as it has a NUL character; save the file as UTF-8")
    return text.replace("\ufeff", "")  # joined files have a mark at each start


def _arctic_entries(lines: list[str]) -> Iterator[Entry | Fault]:
    for number, line in enumerate(lines, 1):
        if match := ARCTIC_LINE.fullmatch(line.strip()):
            text = match[2].replace('\\"', '"')
            yield Entry(number, match[1], text, text)
        elif line.strip():
            yield Fault(number, 'write the line as ( id "text" )')


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=lambda number: number.removesuffix(".0"))
    except (ValueError, RecursionError):
        return None


def _cell(value: Any) -> str:
    value = value.get("path") if isinstance(value, dict) else value  # Hugging Face's audio feature
    return value.strip() if isinstance(value, str) else ""


def _json_listing(objects: Iterable[tuple[int | None, Any]]) -> Listing:
    layout, entries = "", list[Entry | Fault]()
    for number, fields in objects:
        keys = tuple(fields) if isinstance(fields, dict) else ()
        columns = {role: candidates[0] for role, candidates in roles_of(keys).items()}
        if "audio" in columns and ("text" in columns or "spoken" in columns):
            layout = layout or f", {describe(keys, columns)}"
            entries.append(entry_from(number, [_cell(value) for value in fields.values()], columns))
        else:
            entries.append(Fault(number, 'write each clip on one line, as {"audio_filepath": "...", "text": "..."}'))
    return Listing(f"JSON Lines{layout}", entries)


def read_listing(file: str, finder: AudioFinder) -> Listing:
    text = read_text(file, MAX_LISTING_BYTES, f"it is over {MAX_LISTING_BYTES >> 20} MiB; keep fewer lines")
    text = REMARK.sub("\n", f"\n{text}")[1:]
    start = text[:1000].lstrip()
    if start.startswith("[") and isinstance(array := _parsed(text), list):
        listing = _json_listing((None, fields) for fields in array)
    else:
        lines = text.split("\n")
        del text
        if max(map(len, lines)) > MAX_LINE:
            number = next(number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE)
            raise ListingError(file, number, f"this line has over {MAX_LINE:,} characters; give each clip its own")
        if name_of(file).lower() == ARCTIC_LISTING or ARCTIC_LINE.match(start):
            listing = Listing("CMU ARCTIC", list(_arctic_entries(lines)))
        elif start.startswith("{") or "json" in suffix_of(file):
            listing = _json_listing((number, _parsed(line)) for number, line in enumerate(lines, 1) if line.strip())
        else:
            return read_delimited(file, lines, finder)
    finder.adapt(islice(([entry.clip] for entry in listing.entries if isinstance(entry, Entry)), SAMPLE_LINES))
    return listing

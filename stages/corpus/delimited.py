"""Listings in columns: pipe files, and tables as spreadsheets and libraries write them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from edentts.stages.corpus.columns import Entry, Fault, Listing, describe, entry_from, roles_of
from edentts.stages.corpus.finder import AudioFinder
from edentts.stages.corpus.positions import Record, are_sentences, read_by_position
from edentts.stages.corpus.problem import ListingError

KINDS = {"|": "pipe file", "\t": "TSV", ";": "CSV with semicolons", ",": "CSV"}
SAMPLE_LINES = 200
MAX_CELL_LINES = 20


def _quoted(lines: list[str], separator: str, finder: AudioFinder) -> tuple[list[str], int]:
    """The cells of the first record and how many lines it takes. An unclosed quote never swallows another clip."""
    # Spaces after a closing quote are padding, which `strict` would refuse.
    ended = (re.sub(rf'(?<=") +(?=[{separator}]|$)', "", line) + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        cells = next(reader)
        pieces = (piece for cell in cells if "\n" in cell for piece in re.split(f"[\n{separator}]", cell))
        swallows = any("\n" in cell and "\t" in cell for cell in cells) or any(map(finder.matches, pieces))
        if not swallows:
            return cells, reader.line_num
    return lines[0].split(separator), 1


def _records(lines: list[str], separator: str, finder: AudioFinder) -> Iterator[Record]:
    at = 0
    while at < len(lines):
        line = lines[at]
        # Quotes are literal in a pipe file, unless the id has them too.
        if '"' in line and (separator != "|" or line.startswith('"')):
            cells, taken = _quoted(lines[at : at + (1 if separator == "|" else MAX_CELL_LINES)], separator, finder)
        else:
            cells, taken = line.split(separator), 1
        if any(cells := [cell.strip() for cell in cells]):
            yield at + 1, cells
        at += taken


def _names_audio(cells: list[str], finder: AudioFinder) -> bool:
    return len(cells) > 1 and any(map(finder.matches, cells))


def _header(sample: list[Record], finder: AudioFinder) -> tuple[int, int]:
    """How many headings the best row above the clips has, and how many rows there are up to it."""
    best = (0, 0)
    for count, (_, cells) in enumerate(sample, 1):
        roles = len(roles_of(tuple(cells)).keys() & {"audio", "text", "spoken"})
        if roles < 2 and _names_audio(cells, finder):
            break
        # A lone heading could be a word of a title or of a transcript, so clips must follow it at once.
        leads = roles == 1 and any(_names_audio(below, finder) for _, below in sample[count : count + 3])
        if sum(map(bool, cells)) > 1 and (roles > 1 or leads) and (roles > best[0] or roles == best[0] == 1):
            best = roles, count
    return best


def _separator(lines: list[str], finder: AudioFinder) -> str:
    def evidence(separator: str) -> tuple[bool, int, bool]:
        sample = list(_records(lines, separator, finder))
        clips = sum(_names_audio(cells, finder) for _, cells in sample)
        return _header(sample, finder)[0] > 1, clips, any(len(cells) > 1 for _, cells in sample)

    return max(KINDS, key=evidence)


def _columns(file: str, header: Record, sample: list[Record], finder: AudioFinder) -> dict[str, int]:
    line, headings = header
    roles = roles_of(tuple(headings))
    columns = {role: candidates[0] for role, candidates in roles.items()}
    others = [at for at in range(len(headings)) if all(at not in candidates for candidates in roles.values())]

    def clips_in(at: int) -> int:
        return sum(bool(finder.matches(cells[at])) for _, cells in sample if at < len(cells))

    for at in [*roles.get("audio", []), *sorted(others, key=clips_in, reverse=True)]:
        if clips_in(at):
            columns["audio"] = at
            break
    others = [at for at in others if at != columns.get("audio") and headings[at]]
    if not columns.keys() & {"text", "spoken"} and len(others) == 1:
        at = others[0]
        columns |= {"text": at} if are_sentences("".join(cells[at : at + 1]) for _, cells in sample) else {}
    for role, heading in (("audio", "file"), ("spoken" if "spoken" in columns else "text", "text")):
        if role not in columns:
            found = ", ".join(map(repr, headings[:12]))
            raise ListingError(file, line, f"cannot tell which of {found} has the {role}; head it `{heading}`")
    for role in columns.keys() & {"audio", "text", "spoken", "speaker"}:
        if [each.casefold() for each in headings].count(headings[columns[role]].casefold()) > 1:
            raise ListingError(file, line, f"two columns are headed {headings[columns[role]]!r}; rename one")
    return columns


def _entries(records: Iterator[Record], headings: list[str], columns: dict[str, int]) -> Iterator[Entry | Fault]:
    for line, cells in records:
        if any(cells[len(headings) :]):
            yield Fault(line, "it has more cells than the header; quote the text, or take the separator out of it")
        elif cells != headings:  # joined files repeat their header
            yield entry_from(line, cells, columns)


def read_delimited(file: str, lines: list[str], finder: AudioFinder) -> Listing:
    if declared := re.fullmatch(r'"?sep=([|\t;,])"?[\s|;,]*', lines[0], re.IGNORECASE):
        lines = ["", *lines[1:]]
    top = list(islice(filter(str.strip, lines), SAMPLE_LINES))
    finder.adapt((cell.strip(' "') for separator in KINDS for cell in line.split(separator)) for line in top)
    separator = declared[1] if declared else _separator(top, finder)
    sample = list(islice(_records(lines, separator, finder), SAMPLE_LINES))
    if above := _header(sample, finder)[1]:
        headings = sample[above - 1][1]
        columns = _columns(file, sample[above - 1], sample[above:], finder)
        entries = list(_entries(islice(_records(lines, separator, finder), above, None), headings, columns))
        names_text = bool(roles_of(tuple(headings)).keys() & {"text", "spoken"})
        return Listing(f"{KINDS[separator]}, {describe(headings, columns)}", entries, names_text)
    # A title has one cell, and starts with no clip's name.
    is_title = [
        sum(map(bool, cells)) == 1 and not finder.matches(re.split(r"[\s,;]", cells[0])[0]) for _, cells in sample
    ]
    titles = is_title.index(False) if False in is_title else 0
    listing = read_by_position(file, list(islice(_records(lines, separator, finder), titles, None)), separator)
    return listing._replace(layout=f"{KINDS[separator]}, {listing.layout}")

"""Reads the LJ Speech and CMU ARCTIC layouts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from edentts.model.errors import InputError, require
from edentts.stages.corpus.problem import Problem

PIPE_LISTING, ARCTIC_LISTING = "metadata.csv", "txt.done.data"
AUDIO_FOLDERS = ("wavs", "wav", "")
AUDIO_SUFFIXES = (".wav", ".flac", ".opus", ".ogg", ".mp3", ".aiff", ".aif")
HEADINGS = ("id", "file", "filename", "file_name", "path", "audio")
MAX_LINE = 5000
ARCTIC_LINE = re.compile(r'\(\s*(\S+)\s+"(.*)"\s*\)')


class Row(NamedTuple):
    listing: Path
    line: int | None
    clip_id: str
    speaker: str
    written: str  # decides the split
    text: str


@dataclass
class Corpus:
    root: Path
    listing: Path
    layout: str
    clips: dict[Path, Row] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)  # lines that are set aside
    notes: list[Problem] = field(default_factory=list)  # these lose no listed clip

    def complain(self, line: int | None, cause: str) -> None:
        self.problems.append(Problem(str(self.listing), line, cause))


def _find_listing(folder: Path) -> Path:
    # Archives usually wrap their corpus in a folder or two.
    for depth in ("", "*/", "*/*/"):
        candidates = sorted([*folder.glob(f"{depth}*.[cC][sS][vV]"), *folder.glob(f"{depth}etc/{ARCTIC_LISTING}")])
        if found := [path for path in candidates if path.name.lower() in (PIPE_LISTING, ARCTIC_LISTING)]:
            require(
                len(found) == 1, f"{folder} holds several corpora ({', '.join(map(str, found))}); name each as a source"
            )
            return found[0]
    raise InputError(
        f"{folder} has neither {PIPE_LISTING} (`id|text` lines, with audio in wavs/) nor etc/{ARCTIC_LISTING}; add one"
    )


def _lines(corpus: Corpus) -> Iterator[tuple[int, str]]:
    try:
        text = corpus.listing.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{corpus.listing}:{line}: this is not UTF-8; save the file as UTF-8") from error
    for number, line_text in enumerate(text.split("\n"), 1):
        if len(line_text) > MAX_LINE:
            corpus.complain(number, f"over {MAX_LINE} characters; cut the clip into sentences")
        elif line_text.replace("|", "").strip():
            yield number, line_text.strip()


def _arctic_rows(corpus: Corpus) -> Iterator[Row]:
    speaker = re.sub(r"^cmu_us_(\w+)_arctic$", r"\1", corpus.root.resolve().name)
    for number, line in _lines(corpus):
        if match := ARCTIC_LINE.fullmatch(line):
            text = match[2].replace('\\"', '"')
            yield Row(corpus.listing, number, match[1], speaker, text, text)
        else:
            corpus.complain(number, 'write the line as ( id "text" )')


def _is_spoken_form(written: str, spoken: str) -> bool:
    """Spelling a text out keeps most of its words."""
    before, after = (set(re.findall(r"\b[^\W\d]+\b", text.casefold())) for text in (written, spoken))
    return 2 * len(before & after) >= len(before)


def _pipe_rows(corpus: Corpus) -> Iterator[Row]:
    # Quotes are literal: a CSV reader would swallow the lines after an unclosed one.
    lines = {number: [cell.strip() for cell in line.rstrip("| ").split("|")] for number, line in _lines(corpus)}
    lines = {number: cells for number, cells in lines.items() if cells[0].lower() not in HEADINGS}
    triples = [cells for cells in lines.values() if len(cells) == 3]
    # A middle column that repeats itself and is not the text again holds speakers, as in Piper's files.
    names_speakers = 2 * len({cells[1] for cells in triples}) <= sum(cells[1] != cells[2] for cells in triples)
    folder_name = corpus.root.resolve().name
    for number, cells in lines.items():
        if len(cells) == 3 and names_speakers:
            yield Row(corpus.listing, number, cells[0], cells[1] or folder_name, cells[2], cells[2])
        elif len(cells) == 2 and triples and names_speakers:
            corpus.complain(number, "write the line as id|speaker|text, like the others")
        elif len(cells) == 3 and not _is_spoken_form(cells[1], cells[2]):
            corpus.complain(number, "the third column is not the second spelled out; write the line as id|text")
        elif len(cells) in (2, 3):
            yield Row(corpus.listing, number, cells[0], folder_name, cells[1] or cells[-1], cells[-1])
        else:
            corpus.complain(number, "write the line as id|text, with a | between the two")


def _audio_files(folder: Path) -> dict[str, list[Path]]:
    """By name and by stem, each also in folded case."""
    index: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
        if path.suffix.lower() in AUDIO_SUFFIXES and path.is_file():
            for key in {path.name, path.stem, path.name.casefold(), path.stem.casefold()}:
                index.setdefault(key, []).append(path)
    return index


def read_corpus(folder: Path) -> Corpus:
    listing = _find_listing(folder)
    is_arctic = listing.name == ARCTIC_LISTING
    corpus = Corpus(
        listing.parents[1] if is_arctic else listing.parent, listing, "CMU ARCTIC" if is_arctic else "pipe file"
    )
    files_in = cache(lambda *parts: _audio_files(corpus.root.joinpath(*parts)))
    for row in (_arctic_rows if is_arctic else _pipe_rows)(corpus):
        path = PureWindowsPath(row.clip_id)
        within = () if path.anchor or ".." in path.parts else path.parts[:-1]
        indexes = [files_in(place, *within) for place in AUDIO_FOLDERS]
        matches = next(
            (index[key] for index in indexes for key in (path.name, path.name.casefold()) if key in index), []
        )
        if not matches:
            tried = ", ".join(f"{Path(place, *within, path.name)}.*" for place in AUDIO_FOLDERS)
            corpus.complain(row.line, f"no audio file; tried {tried}")
        elif len({match.stem for match in matches}) > 1 and path.name not in (match.stem for match in matches):
            corpus.complain(row.line, f"{row.clip_id} could be {matches[0].name} or {matches[1].name}; write which")
        elif (
            file := min(matches, key=lambda m: (m.stem != path.name, AUDIO_SUFFIXES.index(m.suffix.lower())))
        ) in corpus.clips:
            corpus.complain(row.line, f"{row.clip_id} is already on line {corpus.clips[file].line}; remove one")
        else:
            corpus.clips[file] = row
    require(bool(corpus.clips or corpus.problems), f"{listing} is empty; give it a line for each clip")
    return corpus

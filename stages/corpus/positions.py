"""Listings with no header, where the cells themselves must show what each column is."""

import re
from collections.abc import Iterable

from edentts.stages.corpus.columns import Entry, Fault, Listing
from edentts.stages.corpus.problem import ListingError

Record = tuple[int, list[str]]  # a line number and its cells
PLAIN, SPOKEN, SPEAKER_FIRST, SPEAKER_LAST = "id|text", "id|written|spoken", "id|speaker|text", "id|text|speaker"
WORD = re.compile(r"\b[^\W\d]+\b")
SAMPLE = 2000


def _most(votes: Iterable[object]) -> bool:
    counted = list(map(bool, votes))
    return 2 * sum(counted) > len(counted)


def are_sentences(texts: Iterable[str]) -> bool:
    """Not numbers or labels, which other tables about the same clips hold."""
    return _most(" " in text and WORD.search(text) for text in texts)


def _keeps_words(written: str, spoken: str) -> bool:
    """Spelling a text out keeps most of its words."""
    if written == spoken:
        return True
    before, after = (set(WORD.findall(text.casefold())) for text in (written, spoken))
    return 2 * len(before & after) >= len(before) > 0


def _spells_number(written: str, spoken: str) -> bool:
    return not WORD.search(written) and len(spoken.split()) < 2 * sum(map(str.isdigit, written))


def _are_speakers(names: list[str], texts: list[str]) -> bool:
    """Names are short, and come back with other texts."""
    names = [name.casefold() for name in names]
    short = _most(len(name.split()) <= 3 and not name.endswith(("!", "?")) for name in names)
    return short and 2 * len(set(names)) <= len(set(zip(names, texts, strict=True)))


def _are_labels(names: list[str], texts: list[str]) -> bool:
    """For a crowd, where no name need come back."""
    return all(re.fullmatch(r"[\w-]+", name, re.ASCII) for name in names) and are_sentences(texts)


def _three_columns(triples: list[list[str]]) -> str | None:
    whole = [cells for cells in triples if cells[1]]
    seconds, thirds = [cells[1] for cells in whole], [cells[2] for cells in whole]
    if not whole or _most(map(_keeps_words, seconds[:SAMPLE], thirds)):
        return SPOKEN
    if (first := _are_speakers(seconds, thirds)) != _are_speakers(thirds, seconds):
        return SPEAKER_FIRST if first else SPEAKER_LAST
    if _most(map(_spells_number, seconds, thirds)):
        return SPOKEN
    return SPEAKER_FIRST if _are_labels(seconds, thirds) else None


def _entry(line: int, cells: list[str], form: str, separator: str) -> Entry | Fault:
    if form in (SPEAKER_FIRST, SPEAKER_LAST):
        if len(cells) == 3:
            speaker, text = cells[1:] if form == SPEAKER_FIRST else cells[:0:-1]
            return Entry(line, cells[0], text, text, speaker)
    elif len(cells) == 2:
        return Entry(line, cells[0], cells[1], cells[1])
    elif len(cells) == 3 and separator in "|\t":
        clip, written, spoken = cells
        grew = form == SPOKEN and len(spoken) >= len(written)
        if grew or not written or _keeps_words(written, spoken) or _spells_number(written, spoken):
            return Entry(line, clip, written or spoken, spoken)
        return Fault(line, f"the third column is not the second spelled out; write the line as {form}")
    shown = form.replace("|", "<tab>" if separator == "\t" else separator)
    return Fault(line, f"write the line as {shown}" + ", with quotes around the text" * (separator in ",;"))


def read_by_position(file: str, records: list[Record], separator: str) -> Listing:
    for _, cells in records:
        while not cells[-1]:
            cells.pop()
    form: str | None = PLAIN
    if _most(len(cells) > 2 for _, cells in records):
        triples = [cells for _, cells in records if len(cells) == 3]
        # With commas, a third cell may be the rest of the sentence.
        form = _three_columns(triples) if separator in "|\t" and 2 * len(triples) >= len(records) else None
    if not form:
        line, cells = next(record for record in records if len(record[1]) > 2)
        examples = " or ".join(example.replace("|", separator) for example in (SPEAKER_FIRST, SPOKEN))
        cause = f"cannot tell what {cells[1][:40]!r} and {cells[2][:40]!r} are; name the columns on a first line"
        raise ListingError(file, line, f"{cause}, such as {examples}")
    entries = [_entry(line, cells, form, separator) for line, cells in records]
    return Listing(f"columns taken as {form}", entries, names_text=False)

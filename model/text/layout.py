"""Which line breaks mean something. Headings, list items and verse stand alone; hard-wrapped lines run on."""

import re
from collections.abc import Iterator

NARROWEST, WIDEST = 30, 100  # of the columns that text is wrapped to
MARKER = r"(?:[-*+•◦▪‣●]|#{1,6}) +"
ITEM = re.compile(rf"{MARKER}|\(?(?:\d{{1,2}}|[a-z])[.)] ")
UNFINISHED = re.compile(r"(?:,|\b(?:a|an|and|at|by|for|from|in|of|on|or|the|to|with|Mrs?\.|[DS][rt]\.))$")


def _stands_apart(line: str, below: str, width: int) -> bool:
    # A wrapped line ends only where the next word would not fit.
    had_room = len(line) + len(below.split(maxsplit=1)[0]) < 0.8 * width
    if line.startswith("# ") or line.startswith("##") or re.match(MARKER, below):
        return True
    if ITEM.match(below):
        return had_room or bool(ITEM.match(line)) or line[-1] in ".:;"
    if UNFINISHED.search(line[-8:]):
        return False
    is_list = max(len(line), len(below)) < NARROWEST / 2
    return is_list or (had_room and below.lstrip("\"'“‘«¿¡")[:1].isupper())


def _joined(lines: list[str]) -> str:
    text = re.sub(r"(?<=[a-z])[-\u00ad]\n(?=[a-z])", "", "\n".join(lines))
    return re.sub(rf"^{MARKER}", "", text)


def split_blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each run of lines that belong together, and whether it opens a paragraph."""
    for paragraph in re.split(r"\n[^\S\n]*+\n", "\n".join(text.splitlines())):
        lines = [kept for line in paragraph.split("\n") if (kept := re.sub(r"^(?:> )+|^[>=~]+$", "", line.strip()))]
        longest = max(map(len, lines), default=0)
        width, start, opens = min(max(longest, NARROWEST), WIDEST), 0, True
        for end, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False), 1):
            # A word processor saves a paragraph as one line.
            is_paragraph = len(line) > WIDEST and line.rstrip("\"'”’»")[-1:] in ".?!:"
            if not below or is_paragraph or _stands_apart(line, below, width):
                yield _joined(lines[start:end]), opens
                start, opens = end, is_paragraph or line.startswith("#")

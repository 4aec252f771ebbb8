"""URLs, e-mail addresses, file names and paths."""

import re

from edentts.model.text.english.words import code
from edentts.model.text.rules import Match, Rule, table

SAID = table(r"""
    . dot, / slash, \ backslash, : colon, - dash, _ underscore, @ at, ? question mark, = equals, & and, # hash,
    % percent, + plus, ~ tilde, jpg jpeg
""")
SPELLED = {"http", "https", "ftp", "www", "edu"}
START = r"(?<![\w.@+%/\\-])"
REST = r"[\w./\\:@?=&#%+~-]*[\w/]"


def _part(match: Match) -> str:
    part = match[0]
    if part.isdecimal():
        return f" {code(part)} "
    is_country = len(part) == 2 and re.fullmatch(
        r"\...\b", match.string[match.start() - 1 : match.end() + 1].rstrip("./")
    )
    return f" {part.upper() if part in SPELLED or is_country else SAID.get(part, part)} "


def _address(match: Match) -> str:
    return re.sub(r"\d+|[^\W\d_]+|.", _part, match[0]).strip()


RULES: list[Rule] = [
    (rf"{START}(?:[A-Za-z]{{2,8}}://|www\.|[A-Z]:\\|~?/(?=[a-z]{{2,20}}/)){REST}", _address),
    (rf"{START}[\w.+%-]++@(?=[\w-]++\.\w){REST}", _address),
    # A name and a lower-case ending. "Ph.D", "e.g" and "5.5kg" have none.
    (rf"{START}(?=[\d-]*+[^\W\d])(?:[\w-]++\.)+(?<![\W][a-z]\.)[a-z]{{2,4}}\d?\b(?:[/?:]{REST}|/)?", _address),
    (r"(?<!\S)\.(?=[A-Za-z]{2})", "dot "),
]

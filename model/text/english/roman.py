"""Roman numerals. Many are also words or initials, so the word before decides."""

import re

from edentts.model.text.english.words import NEW_SENTENCE, words
from edentts.model.text.rules import Match, Rule, following, one_of, preceding

VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
NUMERAL = r"(?=[IVXLCDM])M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})(?<=[IVXLCDM])"
COUNTED = one_of(
    "act annex appendix article book bowl canto category chapter class episode figure grade level mark number page "
    "part phase plate psalm scene schedule section stage table tier title type volume war"
)
RULERS = one_of(
    "Alexander Alfonso Benedict Catherine Charles Christian Clement Constantine Darius Edward Elizabeth Ferdinand "
    "Francis Frederick George Gregory Henry Innocent Ivan James John Leo Louis Mary Napoleon Nicholas Otto Paul Peter "
    "Philip Pius Ramses Richard Urban Victor Wilhelm William"
)
NOT_NAMES = one_of("An The Apollo Rocky Vatican Saturn Fantasy")


def _value(numeral: str) -> int:
    values = [VALUES[letter] for letter in numeral.upper()]
    return sum(-value if value < later else value for value, later in zip(values, [*values[1:], 0], strict=True))


def _numeral(match: Match) -> str:
    numeral, stop = match[1], match[2] or ""
    before, after = preceding(match), following(match, 1)
    small = not numeral.strip("IVX")
    if label := re.search(rf"(?i)\b{COUNTED} $", before):
        # "The book I read" and "appendix C" hold no numeral.
        is_pronoun = numeral == "I" and label[0].islower() and not re.match(r"[,.;:)]|$", after)
        if not is_pronoun and (small or (len(numeral) > 1 and numeral not in ("CD", "DC", "MD"))):
            return words(_value(numeral)) + stop
    if small and (name := re.search(rf"\b(?!{NOT_NAMES} )[A-Z][a-z]+ $", before)):
        is_initial = re.match(r"\. [A-Z]", after) and not re.match(rf"\.{NEW_SENTENCE}", after)
        if len(numeral) > 1 or (re.match(RULERS + " ", name[0]) and not is_initial and not _is_subject(match)):
            return f"the {words(_value(numeral), 'ordinal')}"
    is_heading = not before and after in ("", ".")
    if len(numeral) > 4 or (small and len(numeral) > 1 and (is_heading or numeral not in ("IV", "XX", "XXX"))):
        return words(_value(numeral)) + stop
    return match[0]


def _is_subject(match: Match) -> bool:
    """As in "I told Mary I would", and not in "Mary I of England"."""
    titled = re.search(r"\b(?:King|Queen|Pope|Emperor|Empress|Tsar) \w+ $", preceding(match))
    return match[1] == "I" and not titled and not re.match(r"[,.;:)]|'s| of | and |$", following(match, 1))


RULES: list[Rule] = [
    # Old books put a stop after a ruler's number.
    (rf"(?<![\w.'-])({NUMERAL})(?![\w&-]|'(?!s)|\.\w)(\.(?=,| [a-z]))?", _numeral),
    (
        r"\b(?:i{2,3}|iv|vi{2,3}|ix|xi{2,3}|xi?v|xvi{1,3}|xix)\b|(?<=\()(?:i|v|vi|x|xi)(?=\))",
        lambda m: words(_value(m[0])),
    ),
    (r"\bWW ?(II?|[12])\b", lambda m: f"World War {'one' if m[1] in 'I1' else 'two'}"),
]

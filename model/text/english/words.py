"""The ways to say a number, and the patterns that several kinds of text share."""

import re
from functools import lru_cache

from edentts.model.text.rules import one_of

LONGEST_NUMBER = 15  # longer runs of digits are codes, and are read one by one
NUMBER = r"(?:(?<!\d)(?:(?<!\d,)\d{1,3}(?:,\d\d\d){1,9}(?!\d)|\d++)(?:\.\d++)?|(?<![\w.])\.\d++)"
ALONE = r"(?<![\w$£€¥₹₩₽])(?<!\d[.,:/])"  # not the tail of a word, an amount or a longer number
WHOLE = r"(?!\w|[.,:/]\d)"  # nor the head of one
OPENERS = one_of(
    "A After All An And As At But For He Her Here His How However I If In It Its My No Now On Our She So That The "
    "Their Then There These They This Those We What When Where Who Why Yes Yet You Your"
)
# An abbreviation's stop also ends the sentence when a capital follows...
OWN_STOP = r"(?:\.(?! [\"']?[A-Z]))?"
# ...but where a name may follow, as in "U.S. Army", only when a word that opens sentences does.
NEW_SENTENCE = rf" [\"']?{OPENERS}\b(?!\.)"
STOP_BEFORE_NAME = rf"(?:\.(?!{NEW_SENTENCE}))?"


@lru_cache(4096)
def words(number: int | str, kind: str = "cardinal") -> str:
    from num2words import num2words  # it loads every language, and most sentences have no number

    return num2words(int(number), to=kind).replace(",", "").replace(" and ", " ")


def digits(written: str) -> str:
    return " ".join(words(digit) for digit in written if digit.isdecimal())


def pairs(written: str) -> str:
    """As years, rooms and houses are said: "six oh five", "nineteen eighty-four"."""
    if len(written) not in (3, 4) or written[0] == "0":
        return number(written)
    return words(written, "year").replace("oh-", "oh ")


def number(written: str) -> str:
    whole, _, fraction = written.replace(",", "").partition(".")
    if not whole or whole[0] == "0" or len(whole) > (LONGEST_NUMBER if "," not in written else 30):
        spoken = digits(whole)
    else:
        spoken = pairs(whole) if re.fullmatch(r"[1-9][1-9]00", written) else words(whole)
    return f"{spoken} point {digits(fraction)}".strip() if fraction else spoken


def code(written: str) -> str:
    """Digits that name and do not count, as in a serial number."""
    return number(written) if len(written) < 3 or re.fullmatch(r"[1-9]0{2,3}", written) else digits(written)


def plural(spoken: str) -> str:
    return re.sub("y$", "ie", re.sub("x$", "xe", spoken)) + "s"

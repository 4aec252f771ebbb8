"""Numbers, money and times as English words."""

import re
from collections.abc import Callable
from functools import partial

from num2words import num2words

Speller = Callable[[re.Match[str]], str]

LONGEST_NUMBER = 15  # longer runs of digits are codes, and are read one by one
NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
AMOUNT = rf"\d\d?:\d\d|{NUMBER}"
POWERS = {"²": " squared", "³": " cubed"}
CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
}
SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}


def _words(number: int, kind: str = "cardinal") -> str:
    return num2words(number, to=kind).replace(",", "").replace(" and ", " ")


def _digits(digits: str) -> str:
    return " ".join(_words(int(digit)) for digit in digits)


def _number(written: str) -> str:
    whole, _, fraction = written.replace(",", "").partition(".")
    is_code = not whole or len(whole) > LONGEST_NUMBER or whole.startswith("0")
    spoken = _digits(whole) if is_code else _words(int(whole))
    return f"{spoken} point {_digits(fraction)}".strip() if fraction else spoken


def _money(match: re.Match[str]) -> str:
    unit, units, subunit, subunits = CURRENCIES[match[1]]
    whole, _, fraction = match[2].partition(".")
    if scale := (match[3] or "").strip().lower():
        return f"{_number(match[2])} {SCALES.get(scale, scale)} {units}"
    if len(fraction) > 2:
        return f"{_number(match[2])} {units}"
    cents = int(fraction.ljust(2, "0"))
    large = f"{_number(whole or '0')} {unit if whole == '1' else units}"
    small = f"{_words(cents)} {subunit if cents == 1 else subunits}"
    if not cents:
        return large
    return f"{large} {small}" if whole.strip("0") else small


def _time(match: re.Match[str]) -> str:
    hours, minutes = int(match[1]), int(match[2])
    if not minutes:
        on_the_hour = " hundred" if not 1 <= hours <= 12 else "" if match[3] else " o'clock"
        return _words(hours) + on_the_hour + (match[3] or "")
    return f"{_words(hours)} {'oh ' if minutes < 10 else ''}{_words(minutes)}{match[3] or ''}"


def _ordinal(match: re.Match[str]) -> str:
    return _words(int(match[1].replace(",", "")), "ordinal")


def _decade(match: re.Match[str]) -> str:
    return re.sub("y$", "ie", _words(int(match[1]), "year")) + "s"


def _fraction(match: re.Match[str]) -> str:
    above, below = int(match[1]), int(match[2])
    if not 0 < above < below:
        return f"{_words(above)} {_words(below)}"
    one, many = {2: ("half", "halves"), 4: ("quarter", "quarters")}.get(
        below, (part := _words(below, "ordinal"), part + "s")
    )
    return f"{_words(above)} {one if above == 1 else many}"


def _range(match: re.Match[str]) -> str:
    """Whole numbers that do not rise, or that look like a telephone number, are no range."""
    low, high = match[1], match[2]
    if low.isdecimal() and high.isdecimal():
        short_year = (len(low), len(high)) == (4, 2) and low[2:] < high
        if not short_year and ((len(low), low) >= (len(high), high) or (len(low), len(high)) == (3, 4)):
            return match[0]
    return f"{low} to {high}"


# In order: each rule takes its digits out of the reach of those below it.
RULES: list[tuple[str, Speller]] = [
    (r"(?<![^\s(])[-−](?=[$£€]?\.?\d)", lambda _: "minus "),
    (r"(?<![\d/])([1-9]\d?)[/⁄]([1-9]\d?)(?![\d/])", _fraction),
    (r"([$£€])(\d+),(\d\d)\b", lambda m: f"{m[1]}{m[2]}.{m[3]}"),
    (rf"([$£€])({NUMBER})-[$£€]?({NUMBER})", lambda m: f"{m[2]} to {m[1]}{m[3]}"),
    (rf"(?<![\w.,:-])({AMOUNT})-({AMOUNT})(?![\d-])", _range),
    (rf"([$£€]) ?({NUMBER})((?: (?:thousand|[mb]illion|trillion)|k|m|bn?)\b)?(?: (?:dollar|pound|euro)s\b)?", _money),
    (r"\b([01]?\d|2[0-3]):([0-5]\d)(?!\d)( ?[ap]\.?m\b)?", _time),
    (r"(?<![\d,])(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:st|nd|rd|th)\b", _ordinal),
    (r"\b((?:1\d|20)\d0|[2-9]0)'?s\b", _decade),
    (r"(?<![\w.,])(1[1-9]\d\d|20\d\d)(?!\w|[.,]\d| ?%)", lambda m: _words(int(m[1]), "year")),
    (NUMBER, lambda m: _number(m[0])),
]


def spell_arithmetic(text: str) -> str:
    """Comes before Unicode normalization, which would turn 10² into 102 and 1½ into 11/2."""
    text = re.sub(r"(?<=\d)(?: ?(?=[¼-¾⅐-⅞])| (?=[1-9]/[2-9](?![\d/])))", " and ", text)
    text = re.sub(r"(?<=\d)[⁻⁰¹²³⁴-⁹]+", lambda m: POWERS.get(m[0], f" to the power of {m[0]}"), text)
    text = re.sub(r"(?<=\d)(?=[₀-₉])", " ", text)
    return re.sub(r"(?<=\d) ?[*×] ?(?=\d)", " times ", text)


def spell_numbers(text: str) -> str:
    for pattern, spell in RULES:
        text = re.sub(pattern, partial(_set_apart, spell), text, flags=re.IGNORECASE)
    return text


def _set_apart(spell: Speller, match: re.Match[str]) -> str:
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    return " " * before.isalnum() + spell(match) + " " * (after.isalnum() or after in CURRENCIES)

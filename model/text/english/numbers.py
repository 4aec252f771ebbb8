"""Cardinals, ordinals, decimals, fractions, ranges, codes and arithmetic."""

import re
import unicodedata

from edentts.model.text.english.words import ALONE, NUMBER, WHOLE, code, digits, number, pairs, plural, words
from edentts.model.text.rules import Match, Rule, following, one_of, preceding

AMOUNT = rf"\d\d?:\d\d|{NUMBER}"
POWERS = {"²": "squared", "³": "cubed"}
IDIOMS = {"24/7", "9/11", "7/11"}
LABELS = one_of("number page room flight route highway exhibit suite apartment gate platform interstate")
CODES = one_of("box pin code zip extension serial account")
FIREARMS = one_of("caliber calibre special magnum revolver pistol rifle automatic")


def _plain(glyphs: str) -> str:
    return unicodedata.normalize("NFKC", glyphs)


def _fraction(match: Match) -> str:
    whole, above, below = match[1], int(match[2]), int(match[3])
    if not whole and (match[0] in IDIOMS or above == below):
        return f"{words(above)} {words(below)}"
    if below == 1 or (not whole and above > below > 10):
        return f"{match[0].partition('/')[0]} over {below}"
    part = {2: "half", 4: "quarter"}.get(below) or words(below, "ordinal").removeprefix("one ")
    spoken = f"{words(above)} {part if above == 1 else part.replace('half', 'halve') + 's'}"
    return f"{number(whole)} and {spoken.replace('one half', 'a half')}" if whole else spoken


def _range(match: Match) -> str:
    """Whole numbers that do not rise are no range, unless a unit is attached."""
    low, high = match[1], match[2]
    if low.isdecimal() and high.isdecimal() and not re.match("[a-z]{2}|[%°]", following(match)):
        short_year = (len(low), len(high)) == (4, 2) and low[2:] < high
        if not short_year and (len(low), low) >= (len(high), high):
            return match[0]
    return f"{low} to {high}"


def _year_or_count(match: Match) -> str:
    """A plural after it makes it a count, unless a word before it says that it is a year."""
    counts = re.match(r" (?:[a-z]{2,}[^\Wsui]s|people|men|women|feet)\b", following(match))
    dated = re.search(r"(?i)\b(?:in|since|until|by|the|year|his|her|its) $", preceding(match))
    return number(match[0]) if counts and not dated else pairs(match[0])


# Superscripts and vulgar fractions are not `\d`; these turn them into what the other rules know.
VULGAR_FRACTIONS: list[Rule] = [(r"[¼-¾⅐-⅞]", lambda m: _plain(m[0]).replace("⁄", "/"))]
RAISED_AND_LOWERED: list[Rule] = [
    (r"[⁻⁰¹²³⁴-⁹]+", lambda m: POWERS.get(m[0]) or "to the power of " + _plain(m[0]).replace("−", "minus ")),
    (r"[₀-₉]+", lambda m: _plain(m[0])),
]
ARITHMETIC: list[Rule] = [
    (r"(?<![^\s(=])-(?=[$£€¥]?\.?\d)", "minus "),
    (r"(?<=\d) - (?=[\d.]{1,20} ?=)", " minus "),
    (r"(?<=\d) ?[*×] ?(?=\d)", " times "),
    (r"(?<=\d)(?<!\b0) ?x ?(?=\d)", " by "),
    (r"(?<=\d)x\b", " times"),
    (r"(?<=\w)\^(-?)(?=\d)", lambda m: "to the power of" + " minus" * len(m[1])),
    (r"(?<=\d)e(?:(-)|\+)(?=\d)", lambda m: "times ten to the power of" + " minus" * bool(m[1])),
    (r"~ ?(?=[$£€¥]?\d)", " approximately "),
]
RANGES: list[Rule] = [(rf"(?<![\w.,:/-])({AMOUNT})(?:-| - )({AMOUNT})(?![\d/-])", _range), (r"(?<=%)-(?=\d)", " to ")]
FRACTIONS: list[Rule] = [
    (
        rf"{ALONE}(?:(\d{{1,3}})[ -](?=\d\d?/))?([1-9]\d{{0,2}})/([1-9]\d{{0,3}})(?i:st|nd|rds?|ths?)?(?![\d/]|[.,]\d)",
        _fraction,
    )
]
RULES: list[Rule] = [
    (
        r"(?i)(?<![\d,])(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:st|nd|rd|th)\b",
        lambda m: words(m[1].replace(",", ""), "ordinal"),
    ),
    (rf"{ALONE}1(?:00|,?000)s\b", lambda m: "hundreds" if m[0] == "100s" else "thousands"),
    (rf"{ALONE}'?([1-9]\d{{0,3}})'?s\b", lambda m: plural(pairs(m[1]))),
    (rf"(?i)(?<![\w.])\.(\d\d\d?)(?=[ -]{FIREARMS})", lambda m: pairs(m[1])),
    (rf"(?i)\b({CODES}(?: number)?(?: is|:)?) (\d{{3,}}+){WHOLE}", lambda m: f"{m[1]} {digits(m[2])}"),
    (rf"(?i)\b({LABELS}) (\d{{3,4}}){WHOLE}", lambda m: f"{m[1]} {pairs(m[2])}"),
    (r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)", lambda m: " dot ".join(map(digits, m[0].split(".")))),
    (r"\b(\d\d\d) ?\(([a-z])\)", lambda m: f"{pairs(m[1])} {m[2]}"),
    (r"(?<![\d.])\d++(?:\.\d++){2,}", lambda m: " dot ".join(map(code, m[0].split(".")))),
    (rf"{ALONE}\d{{3,4}}(?=[A-Z]\b)(?![KMB]\b(?! [A-Z]))", lambda m: pairs(m[0])),
    (r"(?<=[A-Za-z])\d++(?![.,]\d)", lambda m: code(m[0])),
    (rf"{ALONE}(?:1[1-9]|20)\d\d{WHOLE}(?! ?%)", _year_or_count),
    (r"(?<=\d):(?=\d)", " to "),
    (NUMBER, lambda m: number(m[0])),
]

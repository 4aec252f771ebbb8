"""The English rules, in the order in which each takes its text out of the reach of the next."""

import re
import unicodedata

from edentts.model.text.english import abbreviations, addresses, dates, money, numbers, roman, units, web
from edentts.model.text.rules import Match, Rule, apply, one_of, table

SIGNS = table(r"""
    % percent, ‰ per mille, & and, + plus, = equals, @ at, ° degrees, # hash, / slash, \ backslash, ~ tilde, ^ caret,
    < less than, > greater than, ≤ at most, ≥ at least, ≠ is not equal to, ≈ approximately, ± plus or minus,
    × times, ÷ divided by, √ square root of, ∞ infinity, → to, § section, ¶ paragraph, © copyright, ® registered,
    ™ trademark, ¢ cents, <= at most, >= at least, != is not equal to, -> to, +/- plus or minus
""") | {sign: names[1] for sign, names in money.CURRENCIES.items()}
WITH_DIGITS = [
    *abbreviations.NUMBERED,
    *dates.DATES,
    *addresses.HOUSES,
    *addresses.TELEPHONES,
    *numbers.ARITHMETIC,
    *money.RULES,
    *numbers.RANGES,
    *dates.TIMES,
    *units.RULES,
    *units.RATES,
]
LAST_WITH_DIGITS = [*numbers.FRACTIONS, *numbers.RULES]


def _plain_letter(match: Match) -> str:
    """espeak-ng knows Europe's accents, and reads out the code of a letter such as "ệ"."""
    return unicodedata.normalize("NFD", match[0])[0]


def _greek_letter(match: Match) -> str:
    return unicodedata.name(match[0]).split()[-1].lower().replace("lamda", "lambda")


GREEK_LETTERS: list[Rule] = [(r"(?<![Ͱ-Ͽἀ-῾])[Α-ΡΣ-Ωα-ω](?![Ͱ-Ͽἀ-῾])", _greek_letter)]
WITH_SIGNS: list[Rule] = [(r"(?<=\b[A-G])[#♯]", " sharp"), (one_of(SIGNS), lambda m: f" {SIGNS[m[0]]} ")]


def spell_english(text: str) -> str:
    """Each group of rules is compiled and run only for text that could need it."""
    if not text.isascii():
        text = re.sub("[ƠơƯưǍ-țḀ-ỹ]", _plain_letter, apply(numbers.VULGAR_FRACTIONS, text))
    if re.search(r"\.[A-Za-z]{2}|[@/\\]", text):
        text = apply(web.RULES, text)
    if re.search(r"\d", text):
        text = apply(WITH_DIGITS, text)
    text = apply(abbreviations.RULES, text)
    if re.search(r"[IVXLCDM][IVXLCDM]|\S [IVX]\b|\b[ivx]+\b|WW", text):
        text = apply(roman.RULES, text)
    if not text.isascii():
        text = apply([*numbers.RAISED_AND_LOWERED, *GREEK_LETTERS], text)
    if re.search(r"\d", text):
        text = apply(LAST_WITH_DIGITS, text)
    if re.search(r"\.[A-Za-z]", text):
        text = apply(abbreviations.DOTTED, text)
    return apply(WITH_SIGNS, text) if re.search(r"[^A-Za-z ,.;:?!'\"-]", text) else text

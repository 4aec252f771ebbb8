"""Amounts of money."""

import re

from edentts.model.text.english.words import NUMBER, number, words
from edentts.model.text.rules import Match, Rule, following, one_of, preceding, table

# One, many; then the same of the hundredth part, if people use it.
CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "₹": ("rupee", "rupees", "paisa", "paise"),
    "₽": ("ruble", "rubles", "kopeck", "kopecks"),
    "¥": ("yen", "yen"),
    "₩": ("won", "won"),
}
CODES = table("USD $, GBP £, EUR €, INR ₹, JPY ¥, KRW ₩")
COUNTRIES = table("US US, A Australian, AU Australian, C Canadian, CA Canadian, HK Hong Kong, NZ New Zealand")
SCALES = table("k thousand, m million, mn million, b billion, bn billion, t trillion, tn trillion")
SIGN = f"[{''.join(CURRENCIES)}]"
SCALE = rf"(?i: ?(?:thousand|[mb]illion|trillion|[mb]n)|{one_of(SCALES)})\b"


def _money(match: Match) -> str:
    country, sign, amount, scale = match.groups("")
    unit, units, *parts = CURRENCIES[sign]
    unit, units = (f"{COUNTRIES.get(country, '')} {name}".strip() for name in (unit, units))
    if re.search(r"\b[Aa]n? $", preceding(match)) and re.match(" [a-z]", following(match)):
        units = unit  # "a five dollar bill"
    whole, _, fraction = amount.partition(".")
    if scale := scale.strip().lower():
        return f"{number(amount)} {SCALES.get(scale, scale)} {units}"
    if len(fraction := fraction.rstrip("0")) > 2 or (fraction and not parts):
        return f"{number(f'{whole}.{fraction}')} {units}"
    large = f"{number(whole or '0')} {unit if whole == '1' else units}"
    if not (cents := int(fraction.ljust(2, "0"))):
        return large
    small = f"{words(cents)} {parts[cents != 1]}"
    return f"{large} {small}" if whole.strip("0") else small


def _shillings(match: Match) -> str:
    pence = "penny" if match[2] == "1" else "pence"
    return f"{words(match[1])} shilling{'s' * (match[1] != '1')} {words(match[2])} {pence}"


RULES: list[Rule] = [
    (rf"\b({one_of(CODES)}) ?(?=\d)|(?<=\d) ?({one_of(CODES)})\b", lambda m: CODES[m[1] or m[2]]),
    (rf"({NUMBER}(?:,\d\d)?) ?({SIGN})(?! ?\.?\d)", r"\2\1"),
    (rf"({SIGN}\d++),(\d\d)\b(?!,\d)", r"\1.\2"),
    (rf"({SIGN})({NUMBER})-{SIGN}?({NUMBER})", lambda m: f"{number(m[2])} to {m[1]}{m[3]}"),
    (rf"(\b{one_of(COUNTRIES)})?({SIGN}) ?({NUMBER})({SCALE})?(?: (?:dollar|pound|euro)s\b)?", _money),
    (r"\b(\d\d?)s\. ?(\d\d?)d\b(?:\.(?! [A-Z]))?", _shillings),
    (r"(?<![\d.,])1 ?¢", "one cent"),
]

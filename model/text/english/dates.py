"""Dates, eras and times of day."""

import re

from edentts.model.text.english.words import ALONE, OWN_STOP, STOP_BEFORE_NAME, WHOLE, pairs, words
from edentts.model.text.rules import Match, Rule, one_of, preceding

NAMES = "January February March April May June July August September October November December"
MONTHS = {name[:3].lower(): name for name in NAMES.split()}
MONTH = rf"\b((?i:{one_of(NAMES)}\b|{one_of([*MONTHS.keys() - {'may'}, 'sept'])}\b{OWN_STOP}))"
WEEKDAYS = {name[:3]: f"{name}day" for name in ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun")}
DAY_NAME = one_of([*WEEKDAYS, *WEEKDAYS.values(), "Tues", "Thurs"])
DAY = r"(3[01]|[12]\d|0?[1-9])(?i:(st|nd|rd|th))?"
YEAR = rf"(?:(,? )([12]\d\d\d){WHOLE})?"
VERBS = {"may", "march", "mar"}  # in lower case they are months only beside a year or an ordinal
ERA = r"(?:B\.? ?C\.?E|B\.? ?C|A\.? ?D|C\.?E)\b"
HALF_DAY = rf" ?([AaPp])\.?[Mm]\b{STOP_BEFORE_NAME}"


def _date(month: str, day: str, year: str | None, day_first: bool, gap: str = " ", article: str = "the ") -> str:
    name = [*MONTHS.values()][int(month) - 1] if month.isdecimal() else MONTHS[month[:3].lower()]
    spoken = f"{article}{words(day, 'ordinal')} of {name}" if day_first else f"{name} {words(day, 'ordinal')}"
    return spoken + gap + re.sub("^zero", "oh", pairs(year)) if year else spoken


def _month_first(match: Match) -> str:
    month, day, suffix, last_day, gap, year = match.group(1, 2, 3, 4, 6, 7)
    if month.rstrip(".") in VERBS and not (suffix or year):
        return match[0]
    spoken = _date(month, day, None, False) + (f" to {words(last_day, 'ordinal')}" if last_day else "")
    return spoken + gap + pairs(year) if year else spoken


def _day_first(match: Match) -> str:
    day, suffix, month, gap, year = match.groups()
    has_article = re.search(r"(?i)\b(?:the|that|this|last|next|following|previous|every) $", preceding(match))
    if month.rstrip(".") in VERBS and not (suffix or year):
        return match[0]
    spoken = _date(month, day, year, True, gap, "" if has_article else "the ")
    # "The 5th May" is already written as it is said.
    return spoken.replace(" of ", " ") if has_article and suffix else spoken


def _in_figures(match: Match) -> str:
    """The month comes first, unless it cannot, or the date has the stops of European usage."""
    first, separator, second, year = match.groups()
    day_first = int(first) > 12 or (separator == "." and int(second) <= 12)
    day, month = (first, second) if day_first else (second, first)
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= 31) or (len(year) == 2 and separator == "."):
        return match[0]
    return _date(month, day, year, day_first)


def _clock(hours: str, minutes: str | None, half_day: str | None) -> str:
    spoken = words(hours)
    if minutes and int(minutes):
        spoken += f" {'oh ' * (int(minutes) < 10)}{words(minutes)}"
    elif not half_day:
        spoken += " o'clock" if int(hours) <= 12 else " hundred"
    return spoken + (f" {half_day.upper()}M" if half_day else "")


def _with_seconds(match: Match) -> str:
    hours, minutes, seconds = (
        f"{words(count)} {unit}{'s' * (int(count) != 1)}"
        for count, unit in zip(match.groups(), ("hour", "minute", "second"), strict=False)
    )
    return f"{hours} {minutes} and {seconds}" + (f" {match[4].upper()}M" if match[4] else "")


def _without_year(match: Match) -> str:
    """ "On 5/6" is a date, and "on 1/2 of it" and "on 3/4 inch paper" are fractions."""
    is_valid = int(match[2]) <= 12 and int(match[3]) <= 31
    return f"{match[1]} {_date(match[2], match[3], None, False)}" if is_valid else match[0]


DATES: list[Rule] = [
    (rf"\b({DAY_NAME})\.? ?- ?({DAY_NAME})\b", lambda m: f"{WEEKDAYS[m[1][:3]]} to {WEEKDAYS[m[2][:3]]}"),
    (rf"\b({DAY_NAME})\b\.?(?=,? (?:{MONTH}|\d\d?/\d))", lambda m: WEEKDAYS[m[1][:3]]),
    (r"(?i)\b(on|due|until|dated|[a-z]{3,6}day,?) ([1-9]\d?)/([1-9]\d?)(?=[,;!?]|\.(?!\d)|$| at )", _without_year),
    (
        rf"{ALONE}([12]\d\d\d)([-/.])(1[0-2]|0?[1-9])\2(3[01]|[12]\d|0?[1-9])(?:T(?=\d)|{WHOLE})",
        lambda m: _date(m[3], m[4], m[1], False),
    ),
    (rf"{ALONE}(?<!\d-)(\d\d?)([-/.])(\d\d?)\2([12]\d\d\d|\d\d){WHOLE}(?!-\d)", _in_figures),
    (rf"{ALONE}(3[01]|[12]\d|0?[1-9])[-/]{MONTH}[-/](\d\d\d\d|\d\d)\b", lambda m: _date(m[2], m[1], m[3], True)),
    (rf"{MONTH}[-/]{DAY}[-/]([12]\d\d\d)\b", lambda m: _date(m[1], m[2], m[4], False)),
    (r"\b((?:1[5-9]|20)\d0) s\b", r"\1s"),
    (rf"{MONTH} ?{DAY}(?:-{DAY})?{WHOLE}{YEAR}", _month_first),
    (rf"{ALONE}{DAY} {MONTH}{YEAR}", _day_first),
    (rf"{MONTH}(,? )([12]\d\d\d){WHOLE}", lambda m: MONTHS[m[1][:3].lower()] + m[2] + pairs(m[3])),
    (r"\b([1-4])Q(\d\d\d\d|\d\d)\b", lambda m: f"the {words(m[1], 'ordinal')} quarter of {pairs(m[2])}"),
    (rf"{ALONE}\d{{3,4}}(?= ?{ERA})|(?:(?<=\bA\.D\. )|(?<=\bAD ))\d{{3,4}}{WHOLE}", lambda m: pairs(m[0])),
    (
        rf"(?:(?<=\b[Ii]n )|(?<=\byear ))\d\d\d{WHOLE}(?=[,.;]| [A-Z][a-z]| (?:the|s?he|they|it)\b)",
        lambda m: pairs(m[0]),
    ),
]
TIMES: list[Rule] = [
    (r"(?i)(\d ?[ap]\.?m\.?) ?- ?(?=\d)", r"\1 to "),
    (rf"{ALONE}(\d\d?):([0-5]\d):([0-5]\d)(?!\d)(?:{HALF_DAY})?", _with_seconds),
    (rf"{ALONE}(2[0-3]|[01]?\d)(?:[:.]([0-5]\d))?{HALF_DAY}", lambda m: _clock(m[1], m[2], m[3])),
    (rf"{ALONE}(2[0-4]|[01]?\d):([0-5]\d)(?!\d)(?: o'clock)?", lambda m: _clock(m[1], m[2], None)),
    (rf"(?<=\bin )([2-5]\d):([0-5]\d){WHOLE}", lambda m: _clock(m[1], m[2], None).replace("hundred", "minutes")),
]

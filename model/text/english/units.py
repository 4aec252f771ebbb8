"""Units of measure after a number."""

import re

from edentts.model.text.english.words import NUMBER, OWN_STOP, number
from edentts.model.text.rules import Match, Rule, following, one_of, table

UNITS = table("""
    nm nanometer, μm micrometer, mm millimeter, cm centimeter, m meter, km kilometer, ft foot, yd yard, mi mile,
    ha hectare, μg microgram, mcg microgram, mg milligram, g gram, kg kilogram, oz ounce, lb pound, lbs pound,
    ml milliliter, mL milliliter, dL deciliter, l liter, L liter, cc cubic centimeter, gal gallon, qt quart,
    tsp teaspoon, tbsp tablespoon, ns nanosecond, μs microsecond, ms millisecond, s second, sec second,
    secs second, min minute, mins minute, h hour, hr hour, hrs hour, wk week, mo month, yr year, yrs year,
    Hz hertz, kHz kilohertz, MHz megahertz, GHz gigahertz, dB decibel, V volt, mV millivolt, kV kilovolt,
    mA milliamp, mAh milliamp hour, W watt, kW kilowatt, MW megawatt, GW gigawatt, kWh kilowatt hour, Ω ohm,
    kJ kilojoule, cal calorie, kcal kilocalorie, hp horsepower, Pa pascal, hPa hectopascal, kPa kilopascal,
    kB kilobyte, KB kilobyte, MB megabyte, GB gigabyte, TB terabyte, Mb megabit, Gb gigabit, px pixel,
    kbps kilobit per second, Mbps megabit per second, Gbps gigabit per second, mph mile per hour,
    kph kilometer per hour, mpg mile per gallon, rpm revolution per minute, bpm beat per minute,
    fps frame per second, psi pound per square inch, ppm part per million, mmHg millimeter of mercury,
    ° degree, °C degree Celsius, °F degree Fahrenheit
""") | {"fl oz": "fluid ounce"}
# Long symbols are unmistakable in any case.
UNITS |= {case(key): name for key, name in UNITS.items() if len(key) > 2 for case in (str.lower, str.upper)}
UNITS |= {"KG": "kilogram", "Kg": "kilogram", "KM": "kilometer", "Km": "kilometer", "gb": "gigabyte", "mb": "megabyte"}
PERIODS = {"d": "day"} | {name: name for name in ("second", "minute", "hour", "day", "week", "month", "year")}
SHAPES = table("2 square, ² square, sq square, 3 cubic, ³ cubic, cu cubic")
UNIT = rf"({one_of(UNITS)})((?<=[mtid])[23]|[²³])?(?![\w']|\.[a-z])"


def _many(name: str) -> str:
    """The plural, which goes on the noun: "miles per hour", "degrees Celsius"."""
    head, tail = re.findall(r"(.+?)((?: per .*| of .*| [A-Z].*)?)$", name)[0]
    return {"foot": "feet"}.get(head, head + "s" * (not head.endswith(("hertz", "power")))) + tail


def _name(unit: str, shape: str | None) -> str:
    return f"{SHAPES[shape]} {UNITS[unit]}" if shape else UNITS[unit]


def _measure(match: Match) -> str:
    article, amount, gap, shape, unit, power = match.groups()
    # Not units: "1990s", "plan 4-g", "in 1900 L. Baum".
    is_initial = gap and unit.isupper() and re.match(r"\. [A-Z]", following(match)) and len(amount) == 4
    if (unit == "s" and not gap and "." not in amount) or (len(unit) == 1 and (gap == "-" or is_initial)):
        return match[0]
    name = _name(unit, shape or power)
    is_part = re.fullmatch(r"1/\d+|2/3|3/4|[357]/8|[¼-¾]", amount)
    if not (amount == "1" or article or gap == "-" or is_part):
        name = _many(name).replace(" foots", " feet")
    return f"{article or ''}{amount if '/' in amount else number(amount)} {name}"


def _height(match: Match) -> str:
    return f"{match[1]} foot {match[2]}"


RULES: list[Rule] = [
    (r"(?<=\d) ?[°º] ?(?=[CF]\b)|(?<=\d)º", "°"),
    (r"(?<![\w'.])(\d\d?)['′] ?(1[01]|\d)(?:\"|″|''|′′|(?![\d']))", _height),
    (rf"({NUMBER}) ?(?:′′|in\.(?= [a-z]))", lambda m: f"{m[1]} inch{'es' * (m[1] != '1')}"),
    (r"(?<=\d)′", " feet"),
    (
        rf"(\b[Aa]n? )?(?<![A-Za-z/])((?:\d{{1,3}} )?\d\d?/\d\d?|{NUMBER})([ -]?)(?:(sq|cu)\.? ?)?{UNIT}{OWN_STOP}",
        _measure,
    ),
]
# After the amount has become words: "five dollars/month".
RATES: list[Rule] = [
    (rf"(?<=\bper )(?=\w\w){UNIT}", lambda m: _name(m[1], m[2])),
    (
        rf"({NUMBER}|\b(?:dollar|cent|pound|euro|{one_of({name.split()[0] for name in UNITS.values()})})s?|feet|pence)"
        rf"/(?:{UNIT}|({one_of(PERIODS)})\b)",
        lambda m: f"{m[1]} per {PERIODS[m[4]] if m[4] else _name(m[2], m[3])}",
    ),
]

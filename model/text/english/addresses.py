"""Street addresses and telephone numbers."""

import re

from edentts.model.text.english.words import ALONE, OWN_STOP, WHOLE, digits, pairs
from edentts.model.text.rules import Match, Rule, one_of, table

STREETS = table("""
    St street, Dr drive, Ave avenue, Rd road, Blvd boulevard, Ln lane, Ct court, Pl place, Sq square, Hwy highway,
    Pkwy parkway, Expy expressway, Fwy freeway, Cir circle, Ter terrace
""")
COMPASS = table("N north, S south, E east, W west, NE northeast, NW northwest, SE southeast, SW southwest")
STATES = table("""
    AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
    FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky,
    LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi, MO Missouri,
    MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico, NY New York,
    NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania, RI Rhode Island,
    SC South Carolina, SD South Dakota, TN Tennessee, TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington,
    WV West Virginia, WI Wisconsin, WY Wyoming, DC DC
""")
NAME = r"(?:[A-Z][a-z]{1,20}|\d{1,3}(?:st|nd|rd|th))"
STREET = one_of([*STREETS, *map(str.title, STREETS.values()), "Way"])
STATE = one_of(STATES)


def _house(match: Match) -> str:
    number, point, name, street, comma, town, state = match.groups()
    spoken = " ".join(filter(None, [pairs(number), COMPASS.get(point), name + STREETS.get(street, street)]))
    return f"{spoken}{comma} {town}{STATES[state]}" if state else spoken


def _telephone(match: Match) -> str:
    groups = re.findall(r"\d+", match[0])
    spoken = (pairs(group) if re.fullmatch("[89]00", group) else digits(group) for group in groups)
    return "plus " * match[0].startswith("+") + ", ".join(spoken)


TELEPHONES: list[Rule] = [
    (rf"(?i)\b((?:call|dial|phone|ring)(?:ed|ing|s)?) ([1-9]1[12]|999){WHOLE}", lambda m: f"{m[1]} {digits(m[2])}"),
    (
        rf"(?<![\w+])(?:\+?\d{{1,3}}[-. ]?)?(?:\(\d{{3}}\)[- ]?|\d{{3}}[-.])\d{{3}}[-. ]\d{{4}}(?:-\d{{1,5}})?{WHOLE}",
        _telephone,
    ),
    (rf"(?<![\w+])\+(?=(?:[-. ()]{{0,2}}\d){{8}})\d{{1,15}}(?:[-. ()]{{1,2}}\d{{1,8}}){{0,6}}{WHOLE}", _telephone),
    (rf"{ALONE}(?:0\d{{2,4}} \d{{3,4}} ?\d{{3,4}}|\d{{3}} \d{{3}} \d{{4}}){WHOLE}", _telephone),
    (r"\b1-8\d\d-(?=[A-Z\d])", lambda m: _telephone(m) + ","),
    # Seven digits, unless they make a round range; and any longer chain of groups, as on a card.
    (rf"{ALONE}(?<!-)(?!\d\d0-\d\d00)\d{{3}}-\d{{4}}{WHOLE}(?!-\d)", _telephone),
    (rf"{ALONE}(?<!-)(?=[\d-]{{9}})\d++(?:-\d++){{2,}}|{ALONE}\d{{4}}(?: \d{{4}}){{3}}{WHOLE}", _telephone),
]
HOUSES: list[Rule] = [
    (r"(?<=\d(?:st|nd|rd|th) )(?:st|ave|rd|blvd)\b", lambda m: m[0].title()),
    (
        rf"{ALONE}(\d{{1,5}}) (?:({one_of(COMPASS)})\.? )?((?:{NAME} ){{1,3}})({STREET})\b"
        rf"(?:\.?(,) ((?:{NAME},? ){{1,3}})({STATE})\b(?! \d)|(?<!Way)(?<![a-z]{{4}}){OWN_STOP})?",
        _house,
    ),
    (rf"{ALONE}\d{{3,4}}(?= (?:North|South|East|West) [A-Z])", lambda m: pairs(m[0])),
    (
        rf"(?:(?<=[a-z], )|(?<=[a-z] ))({STATE}|{one_of(STATES.values())}),? (\d{{5}}(?:-\d{{4}})?){WHOLE}",
        lambda m: f"{STATES.get(m[1], m[1])} {digits(m[2])}",
    ),
]

"""Titles, short forms, and letters with stops."""

import re

from edentts.model.text.english.addresses import STREETS
from edentts.model.text.english.words import NEW_SENTENCE, OPENERS, OWN_STOP, STOP_BEFORE_NAME
from edentts.model.text.rules import Match, Rule, following, one_of, preceding, table

TITLES = table("""
    Mr mister, Mrs missus, Ms miz, Dr doctor, Drs doctors, Prof professor, Capt captain, Col colonel, Gen general,
    Maj major, Lt lieutenant, Lieut lieutenant, Sgt sergeant, Cpl corporal, Pvt private, Adm admiral,
    Cmdr commander, Gov governor, Sen senator, Rep representative, Pres president, Supt superintendent,
    Rev reverend, Fr father, Hon honorable, Mt mount, Ft fort, St saint, Mme madame, Mlle mademoiselle
""")
LINKS = table("e.g for example, E.g for example, i.e that is, I.e that is, vs versus, cf compare, viz namely")
ENDINGS = table("""
    etc et cetera, Jr junior, Sr senior, Esq esquire, Ltd limited, Inc incorporated, Corp corporation,
    Bros brothers, Dept department, dept department, Univ university, Assn association, govt government,
    approx approximately, misc miscellaneous, Tues Tuesday, Thurs Thursday
""")
# Also words or names, so they need their stop.
STOPPED = table("Co company, Mon Monday, Tue Tuesday, Thu Thursday, Fri Friday")
BEFORE_NUMBERS = table("""
    No number, Nos numbers, Vol volume, vol volume, Fig figure, fig figure, Ch chapter, ch chapter, Sec section,
    Eq equation, p page, pp pages, Apt apartment, Ste suite, Rm room, ext extension, Ext extension, ca circa,
    Tel telephone, tel telephone, est established, Sat Saturday, Sun Sunday, Wed Wednesday
""")
SHOUTED = {"MR": "Mr", "MRS": "Mrs", "DR": "Dr", "mr": "Mr", "mrs": "Mrs", "dr": "Dr"}


def _title_or_street(match: Match) -> str:
    """After a name, "St." and "Dr." are streets, unless another name follows."""
    short, before, after = match[1], preceding(match), following(match, 1)
    name_follows = re.match(r"\.? [A-Z]", after) and not re.match(rf"\.{NEW_SENTENCE}", after)
    name_precedes = re.search(rf"\b(?!{OPENERS} )(?:[A-Z][a-z]+|\d+(?:st|nd|rd|th)) $", before)
    if short in STREETS and name_precedes and not name_follows:
        return STREETS[short] + "." * bool(re.match(r"\. [A-Z]", after))
    return TITLES[short] if short in TITLES and (name_follows or short in ("Mr", "Mrs", "Dr")) else match[0]


RULES: list[Rule] = [
    (rf"\b({one_of(SHOUTED)})(?=\. \w)", lambda m: SHOUTED[m[1]]),
    (rf"\b({one_of(TITLES | STREETS)})\b(?!')\.?", _title_or_street),
    (rf"\b({one_of(LINKS)})\b\.?", lambda m: LINKS[m[1]]),
    (rf"\b({one_of(ENDINGS)}\b|{one_of(STOPPED)}(?=\.)){OWN_STOP}", lambda m: (ENDINGS | STOPPED)[m[1]]),
    (r"\bw/(o\b|(?= ))", lambda m: "without" if m[1] else "with"),
]
NUMBERED: list[Rule] = [
    (rf"(?<![\w.])({one_of(BEFORE_NUMBERS)})\. ?(?=\d)", lambda m: BEFORE_NUMBERS[m[1]]),
    (r"\b(Apt|Ste|Rm) (?=\d)", lambda m: BEFORE_NUMBERS[m[1]]),
    (r"(?<!\w)#(?=\d)|\bNo (?=\d\d*\b(?! [a-z]))", "number "),
]
# Last, so that "p.m." and "B.C." have told the rules for numbers what they know.
DOTTED: list[Rule] = [
    (rf"(?<![\w.])((?:[A-Za-z]\.){{1,9}}[A-Za-z])\b{STOP_BEFORE_NAME}", lambda m: " ".join(m[1].upper().split("."))),
    (rf"\bPh\.D\b{OWN_STOP}", "PhD"),
]

"""Numbers and titles in languages other than English. What num2words cannot spell is left for espeak-ng to read."""

import re
from functools import cache, partial

from edentts.model.text.languages import base_language
from edentts.model.text.rules import Match, Rule, apply, following, one_of, preceding, table

LONGEST_NUMBER = 12
SIGNS = "%&+=@°$€£"  # espeak-ng has words for these
DECIMAL_POINT = one_of("am ar as bn cmn cy es-419 fa ga gu he hi ja kn ko ml mr ms mt my ne pa si sw ta te th ur yue")
ORDINAL_STOP = {"cs", "da", "de", "fi", "hu", "is", "lv", "nb", "pl", "sk", "sl", "sr", "tr"}
# Its Japanese is in kanji, which espeak-ng cannot read.
NUM2WORDS_NAMES = {"nb": "no", "kk": "kz", "ja": ""}
ABBREVIATIONS = {
    "de": "Dr. Doktor, Prof. Professor, Nr. Nummer, z.B. zum Beispiel, d.h. das heißt, bzw. beziehungsweise, ca. circa",
    "es": "Sr. señor, Sra. señora, Srta. señorita, Dr. doctor, Dra. doctora, Ud. usted, Uds. ustedes",
    "fr": "M. monsieur, Mme madame, Mlle mademoiselle, Dr docteur",
    "it": "Sig. signor, Dott. dottor, Prof. professor",
    "nl": "dhr. de heer, mevr. mevrouw, bijv. bijvoorbeeld",
    "pt": "Sr. senhor, Sra. senhora, Dr. doutor, Dra. doutora",
}
GERMAN_DATIVE = r"(?i)\b(?:am|im|vom|zum|zur|beim|dem|den|des) $"


def _words(number: int | str, language: str, kind: str = "cardinal") -> str | None:
    from num2words import CONVERTER_CLASSES, num2words

    base, _, region = language.partition("-")
    # Named exactly: num2words would take Konkani, "kok", for Korean.
    for name in (f"{base}_{region.upper()}", NUM2WORDS_NAMES.get(base, base)):
        if name in CONVERTER_CLASSES:
            try:
                return num2words(number, lang=name, to=kind).replace(",", "")
            except (NotImplementedError, OverflowError, LookupError, TypeError, ValueError, AttributeError):
                break  # its languages differ in what they can spell, and in how they say so
    return None


def _number(language: str, decimal: str, match: Match) -> str:
    whole, fraction = re.sub(r"\D", "", match["whole"]), match["fraction"] or ""
    if len(whole) > LONGEST_NUMBER or (whole[0] == "0" and len(whole) > 1) or len(fraction) > 6:
        # Digit by digit, around the word that the language has in the middle of 1.1.
        point = (_words("1.1", language) or "1 , 1").split()[1:2] if fraction else []
        said = [[_words(int(digit), language) or digit for digit in part] for part in (whole, fraction)]
        spoken = " ".join(said[0] + point + said[1])
    elif fraction and int(fraction):
        spoken = _words(f"{whole}.{fraction}", language) or f"{whole}{decimal}{fraction}"
    else:
        spoken = _words(int(whole), language) or whole
    is_spanish_comma = base_language(language) == "es" and match[0].endswith(f",{fraction}")
    return spoken.replace(" punto ", " coma ") if is_spanish_comma else spoken


def _ordinal(language: str, match: Match) -> str:
    spoken = _words(int(match[1]), language, "ordinal") or match[1]
    if match[0].endswith(("ª", "re")):
        return re.sub(r"o\b", "a", spoken).replace("premier", "première")
    return spoken


def _stopped_ordinal(language: str, match: Match) -> str:
    """German nouns have capitals, so there an article or preposition must show that the sentence goes on."""
    before, after = preceding(match), following(match)
    if language == "de" and re.search(GERMAN_DATIVE, before):
        return _ordinal(language, match) + "n"
    is_ordinal = after[1].islower() or (language == "de" and re.search(r"(?i)\b(?:der|die|das) $", before))
    return _ordinal(language, match) if is_ordinal else match[0]


@cache
def _rules(language: str) -> list[Rule]:
    base = base_language(language)
    decimal, group = (".", ",") if re.match(rf"{DECIMAL_POINT}\b", language) else (",", ".")
    short = table(ABBREVIATIONS[base]) if base in ABBREVIATIONS else {}
    rules: list[Rule] = [
        (r"(?<!\w)" + r"\. ?".join(written.split(".")).removesuffix(" ?") + "(?= )", spoken)
        for written, spoken in short.items()
    ]
    if base in ORDINAL_STOP:
        rules.append((r"(?<![\d.,:])(\d\d?)\.(?= \w)", partial(_stopped_ordinal, language)))
    # A group separator that does not make groups of three is a decimal one, as in the Spanish "3.5".
    whole = rf"(?<!\d)(?:[1-9]\d{{0,2}}(?:[{group} ']\d\d\d){{1,6}}(?!\d)|\d++)"
    return [
        *rules,
        (r"(?<!\d)(\d{1,4})(?:\.?[ºª]" + r"|(?:er|re|ème|e)\b" * (base == "fr") + ")", partial(_ordinal, language)),
        (r"([$€£]) ?(\d[\d.,]{0,24}(?<=\d))", r"\2 \1"),
        (r"(?<![\d:])(\d\d?):(?:00|0?([1-5]?\d))(?!\d)", r"\1 \2"),
        (r"(?<![\d.])(\d\d?)\.0?(\d\d?)\.(\d{4})(?!\d)", r"\1, \2, \3"),
        (r"(?<![^\s(])-(?=\d)", lambda _: (_words(-1, language) or "−").split()[0]),
        (rf"(?P<whole>{whole})(?:[.,](?P<fraction>\d++))?", partial(_number, language, decimal)),
        (f"[{SIGNS}]", r" \g<0> "),
        *[(";", "?")] * (base == "el"),
    ]


def spell_other(text: str, language: str) -> str:
    return apply(_rules(language.lower()), text)

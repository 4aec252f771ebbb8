"""What edentts knows of a language: whether espeak-ng speaks it, and which letters it is written in."""

import difflib
import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from edentts.model.errors import InputError

# By the first word of a letter's Unicode name. Latin is read in every language.
SCRIPTS = {
    "CYRILLIC": "ab ba be bg cv kk ky mk mn nog ru sr tt uk",
    "ARABIC": "ar fa ps sd ug ur",
    "DEVANAGARI": "hi kok mr ne",
    "BENGALI": "as bn bpy",
    "GREEK": "el grc",
    "ETHIOPIC": "am ti",
    "ARMENIAN": "hy hyw",
    "MYANMAR": "my shn",
    "CJK": "cmn hak yue",
    **dict.fromkeys(["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA"], "ja"),  # espeak-ng reads no kanji
    **{"CHEROKEE": "chr", "GEORGIAN": "ka", "GUJARATI": "gu", "GURMUKHI": "pa", "HANGUL": "ko", "HEBREW": "he"},
    **{"KANNADA": "kn", "MALAYALAM": "ml", "ORIYA": "or", "SINHALA": "si", "TAMIL": "ta", "TELUGU": "te", "THAI": "th"},
}
OTHER_NAMES = {"en-gb": "en", "zh": "cmn", "no": "nb"}


def base_language(language: str) -> str:
    return language.lower().partition("-")[0]


@cache
def espeak_languages() -> list[str]:
    """Listed from espeak-ng's data, since importing Piper to ask would slow every command."""
    spec = find_spec("piper")
    assert spec and spec.origin
    files = Path(spec.origin).with_name("espeak-ng-data").glob("lang/**/*")
    return sorted(file.name.lower() for file in files if file.is_file())


def check_language(language: str) -> None:
    if language == "en-us" or language.lower() in espeak_languages():
        return
    name = language.lower().replace("_", "-")
    guesses = [OTHER_NAMES.get(name), name, base_language(name), *difflib.get_close_matches(name, espeak_languages())]
    meant = "".join([f"did you mean {guess}? " for guess in guesses if guess in espeak_languages()][:1])
    raise InputError(f"language {language!r} is unknown; {meant}espeak-ng speaks {', '.join(espeak_languages())}")


def is_written_in(letter: str, language: str) -> bool:
    script = unicodedata.name(letter, "?").split()[0]
    if script == "LATIN":
        return base_language(language) != "en" or letter <= "ž"
    return script == "COMBINING" or base_language(language) in SCRIPTS.get(script, "").split()

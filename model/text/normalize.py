"""Written English to its spoken form."""

import re
import unicodedata

from edentts.model.errors import require
from edentts.model.text.numbers import spell_arithmetic, spell_numbers

TYPOGRAPHY = str.maketrans(
    {**dict.fromkeys("‘’ʼ`", "'"), **dict.fromkeys("“”„«»", '"'), **dict.fromkeys("\u00ad\u200b\ufeff", ""), "–": "-"}
)
TITLES = {
    "Mr": "mister",
    "Mrs": "missus",
    "Ms": "miz",
    "Dr": "doctor",
    "Prof": "professor",
    "Capt": "captain",
    "Col": "colonel",
    "Gen": "general",
    "Gov": "governor",
    "Lt": "lieutenant",
    "Sgt": "sergeant",
    "Rev": "reverend",
    "Hon": "honorable",
    "Mt": "mount",
    "St": "saint",
}
STREETS = {"St": "street", "Dr": "drive", "Ave": "avenue", "Rd": "road"}
LINKS = {"e.g": "for example", "i.e": "that is", "vs": "versus"}
ENDINGS = {"etc": "et cetera", "Jr": "junior", "Sr": "senior", "Co": "company", "Ltd": "limited", "Inc": "incorporated"}
SIGNS = {"%": "percent", "&": "and", "+": "plus", "=": "equals", "@": "at", "°": "degrees"}
# An abbreviation's full stop also ends the sentence only when a capital follows.
OWN_STOP = r"(?:\.(?! [A-Z]))?"


def _expand(text: str, words: dict[str, str], before: str, after: str) -> str:
    return re.sub(rf"{before}\b({'|'.join(map(re.escape, words))})\b{after}", lambda match: words[match[1]], text)


def _expand_abbreviations(text: str) -> str:
    # "St." after a name is a street, unless that capital only starts the sentence.
    text = re.sub(rf"(?<=[\w,] )([A-Z][a-z]+) St\b{OWN_STOP}", r"\1 street", text)
    text = _expand(text, TITLES, "", r"\.?(?= [A-Z])")
    text = _expand(text, STREETS, r"(?<=\w )", OWN_STOP)
    text = _expand(text, LINKS, "", r"\.?")
    text = _expand(text, ENDINGS, "", r"(?=\.)" + OWN_STOP)
    text = re.sub(r"\bNo\. ?(?=\d)|#(?=\d)", "number ", text)
    return re.sub(rf"(?<=\d) ?([AaPp])\.?[Mm]\b{OWN_STOP}", lambda match: f" {match[1].upper()}M", text)


def _tidy(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def is_speakable(text: str) -> bool:
    return any(character.isalnum() for character in text)


def normalize(text: str) -> str:
    """As in the paper, a space comes first and a stop last: they take the silence at each end of a clip."""
    require(not re.search(r"[\ud800-\udfff]", text), "the text is not valid Unicode; give it as UTF-8")
    text = spell_arithmetic(text)
    text = _tidy(unicodedata.normalize("NFKC", text.translate(TYPOGRAPHY)))
    text = spell_numbers(_expand_abbreviations(text))
    text = re.sub(f"[{re.escape(''.join(SIGNS))}]", lambda match: f" {SIGNS[match[0]]} ", text)
    text = _tidy(re.sub(r"—|--+| - |[()\[\]]", ", ", re.sub(r'["*_]', " ", text)))
    text = re.sub(r" (?=[,.;:?!])", "", text)
    text = re.sub(r"[,.;:?!]{2,}", lambda match: max(match[0], key=",:;.!?".index), text).strip(" ,;:")
    if not is_speakable(text):
        return ""
    return " " + (text if text.rstrip("'")[-1] in ".?!" else text + ".")

"""Punctuation: every way to write a mark comes down to the six that a voice learns."""

import re
import unicodedata

from edentts.model.errors import require

PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛ʼʻ`´", "'"),
        **dict.fromkeys("“”„‟«»‹›「」『』《》", '"'),
        **dict.fromkeys("‐‑‒–−", "-"),
        **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff", ""),
        **dict.fromkeys([*map(chr, range(32)), "\x7f", "¿", "¡", "・"], " "),
        **dict.fromkeys("。।॥۔։።", ". "),
        **dict.fromkeys("、，،፣", ", "),
        **{"؟": "? ", "？": "? ", "！": "! ", "‽": "?", "؛": "; ", "―": "—", "⁄": "/", "№": "No. "},
    }
)
# NFKC would turn 10² into 102, 1½ into 11/2 and 1º into 1o.
SAFE_TO_FOLD = re.compile("[^⁻⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞ºª™]+")
MARKS = ",:;.!?"  # weakest first


def clean(text: str) -> str:
    """One spelling for each character, and single spaces."""
    text = text.translate(PLAIN)
    if not text.isascii():
        require(not re.search(r"[\ud800-\udfff]", text), "the text is not valid Unicode; give it as UTF-8")
        text = SAFE_TO_FOLD.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return " ".join(text.split())


def punctuate(text: str) -> str:
    """Dashes and brackets become commas, quotes and emphasis go, and a run of marks keeps its strongest."""
    text = re.sub(r"\.\.\.(?=[\"' —]{0,4}[a-z])", ", ", text)
    text = re.sub(r"[—()\[\]{}|•·]|--+|(?<!\S)-(?!\w)", ", ", text)
    text = " ".join(re.sub(r"[\"*_]|(?<!\w)['-]", " ", text).split())
    text = re.sub(r" ?[,:;.!?][ ,:;.!?]*", _strongest, text)
    return text.lstrip(MARKS + " ").rstrip(",:; ")


def _strongest(match: re.Match[str]) -> str:
    inside_number = len(match[0]) == 1 and match.string[match.end() : match.end() + 1].isdecimal()
    return max(match[0].replace(" ", ""), key=MARKS.index) + " " * (not inside_number)

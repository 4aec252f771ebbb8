"""A user's own ways to say words, which come before every rule."""

import re
import unicodedata

from edentts.model.text.english.money import CURRENCIES
from edentts.model.text.typography import clean

# How phonemes stand in spoken text. Spaces are underscores, so that no phrase is cut inside.
PHONEMES = re.compile(r"⟦([^⟦⟧|\s]{1,110})\|([^⟦⟧|\s]{1,110})⟧")
# A word (in Chinese and Japanese, a character), a whole number or a sign. Vowel signs are not `\w`.
LETTER = r"(?:[^\W_\u3040-\u9fff]|[\u0300-\u036f\u064b-\u065f\u0900-\u0dff])"
TOKEN = rf"{PHONEMES.pattern}|{LETTER}++(?:(?<=\d)[.,:]\d++|'t\b)*|\S"
# What the rules see in place of an entry: a word that they leave alone.
STAND_IN = "qzaxj"
# Dictionaries' spellings of what espeak-ng writes otherwise.
ESPEAK_IPA = str.maketrans({"g": "ɡ", "'": "ˈ", ":": "ː", "ʤ": "dʒ", "ʧ": "tʃ", ".": "", "\u0361": "", " ": "_"})
ESPEAK_ENGLISH_IPA = str.maketrans({"r": "ɹ", "ɝ": "ɜː", "ɫ": "l"})
CURRENCY_SIGNS = tuple(CURRENCIES)  # a number after one is an amount, and no entry
VOWELS = "aeiouyæøœɐɑɒɔəɚɛɜɤɨɪɯʉʊʌʏᵻ"


def is_phonemes(spoken: str) -> bool:
    return re.fullmatch("/[^/]+/", spoken.strip()) is not None


def without_phonemes(spoken: str) -> str:
    """Puts back the written words."""
    return PHONEMES.sub(lambda match: match[1].replace("_", " "), spoken)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(match[0] for match in re.finditer(TOKEN, text))


def _as_espeak_writes(ipa: str, english: bool) -> str:
    ipa = unicodedata.normalize("NFD", " ".join(ipa.strip("/ ").split())).translate(ESPEAK_IPA)
    # A dictionary marks stress before the syllable, and espeak-ng before its vowel.
    ipa = re.sub(f"([ˈˌ])([^{VOWELS}_ˈˌ]+)(?=[{VOWELS}])", r"\2\1", ipa)
    return ipa.translate(ESPEAK_ENGLISH_IPA) if english else ipa


class Lexicon:
    """A key in lower case matches any case. One with capitals matches as written or all in capitals, and wins."""

    def __init__(self, entries: dict[str, str], english: bool) -> None:
        self._english = english
        self._spoken: dict[tuple[str, ...], str] = {}
        for written, spoken in entries.items():
            written = clean(written)
            label = re.sub(r"[\s⟦⟧|]", "_", written)
            spoken = f"⟦{label}|{_as_espeak_writes(spoken, english)}⟧" if is_phonemes(spoken) else clean(spoken)
            self._spoken[_tokens(written)] = spoken
            if not written.islower():
                self._spoken.setdefault(_tokens(written.upper()), spoken)
        self._first_words = {key[0].lower() for key in self._spoken if key}
        self._longest = max(map(len, self._spoken), default=0)

    def hold(self, text: str) -> tuple[str, list[str]]:
        """The text with a stand-in for each entry, and what to say for each."""
        if not self._spoken and "⟦" not in text and STAND_IN not in text.lower():
            return text, []
        tokens, pieces, held, done = list(re.finditer(TOKEN, text)), [], [], 0
        for index, token in enumerate(tokens):
            if token.start() < done or (token[0].isdecimal() and text.endswith(CURRENCY_SIGNS, 0, token.start())):
                continue
            if found := self._look_up(token, tokens[index : index + self._longest]):
                spoken, end = found
                if self._english and spoken.endswith("⟧") and re.match(r"'s\b", text[end : end + 3]):
                    spoken, end = _possessive(spoken), end + 2
                stand_in = STAND_IN.title() if token[0][0].isupper() else STAND_IN
                apart = text[token.start() - 1 : token.start()].isalnum(), text[end : end + 1].isalnum()
                pieces += [text[done : token.start()], " " * apart[0], stand_in, " " * apart[1]]
                held.append(spoken)
                done = end
        return "".join(pieces) + text[done:], held

    def _look_up(self, token: re.Match[str], window: list[re.Match[str]]) -> tuple[str, int] | None:
        if token[0].lower() in self._first_words:
            for length in range(len(window), 0, -1):
                key = tuple(each[0] for each in window[:length])
                if spoken := self._spoken.get(key) or self._spoken.get(tuple(map(str.lower, key))):
                    return spoken, window[length - 1].end()
        return (token[0], token.end()) if token[1] or STAND_IN in token[0].lower() else None


def release(text: str, held: list[str]) -> str:
    spoken = iter(held)
    return re.sub(f"(?i){STAND_IN}", lambda _: next(spoken), text) if held else text


def _possessive(phonemes: str) -> str:
    last = phonemes[-2]
    ending = "ᵻz" if last in "szʃʒ" else "s" if last in "ptkfθ" else "z"
    return phonemes.replace("|", "'s|")[:-1] + ending + "⟧"

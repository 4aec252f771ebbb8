"""The one path from spoken-form text to tokens, in training and in speaking."""

import re
import threading
import unicodedata
from functools import cache
from types import ModuleType

from edentts.model.text.config import TextConfig
from edentts.model.text.english.letters import name_letters
from edentts.model.text.lexicon import PHONEMES, VOWELS, without_phonemes

# Cut here and not by espeak-ng, which drops a stop that has no capital after it.
CLAUSE = re.compile(r"(.+?)(?:([,:;.!?])(?: |$)|$)")
LANGUAGE_SWITCH = re.compile(r"\([^)]+\)")

_espeak_lock = threading.Lock()  # espeak-ng keeps its state in globals


@cache
def _espeak() -> ModuleType:
    from piper import espeakbridge
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    espeakbridge.initialize(str(ESPEAK_DATA_DIR))
    return espeakbridge


def _phonemes(words: str) -> str:
    clauses = " ".join(phonemes for phonemes, _, _ in _espeak().get_phonemes(words))
    return unicodedata.normalize("NFD", LANGUAGE_SWITCH.sub("", clauses))


def _clause(words: str, mark: str) -> str:
    *parts, last = PHONEMES.split(words)
    said = []
    for before, ipa in zip(parts[::3], parts[2::3], strict=True):
        # "The" and "a" depend on the next sound, so espeak-ng is shown a word that starts alike.
        neighbour = "ama" if ipa.lstrip("ˈˌ")[:1] in VOWELS else "mama"
        said += [*_phonemes(f"{before} {neighbour}").split()[:-1], ipa.replace("_", " ")]
    return " ".join([*said, *_phonemes(last + mark).split()] if last.strip() else said) + mark


def tokenize(spoken: str, config: TextConfig) -> str:
    """One character of the result is one token."""
    if config.tokens == "characters":
        return without_phonemes(spoken).lower()
    spoken = name_letters(spoken) if config.is_english else spoken
    with _espeak_lock:
        _espeak().set_voice(config.language)
        return " " + " ".join(_clause(words, mark) for words, mark in CLAUSE.findall(spoken.strip()))

"""The one path from spoken-form text to tokens, in training and in speaking."""

import threading
from functools import cache

from piper.phonemize_espeak import EspeakPhonemizer

from edentts.model.text.config import TextConfig

_espeak_lock = threading.Lock()  # espeak-ng keeps its state in globals
_espeak = cache(EspeakPhonemizer)


def tokenize(spoken: str, config: TextConfig) -> str:
    """One character of the result is one token."""
    if config.tokens == "characters":
        return spoken.lower()
    with _espeak_lock:
        sentences = _espeak().phonemize("en-us", spoken)
    return " " + " ".join("".join(sentence) for sentence in sentences).strip()

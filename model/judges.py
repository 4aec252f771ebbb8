"""Which speech recognizer may judge a language. It imports little, so a build can refuse before it trains."""

import re

from edentts.model.errors import require
from edentts.model.text.languages import base_language

FOR_ENGLISH, FOR_OTHERS = "facebook/wav2vec2-base-960h", "openai/whisper-small"
ENGLISH_ONLY = re.compile(r"(?i)(?:\d{3}h|\.en|english|librispeech)[^/]*/?$")
# The languages of espeak-ng that Whisper knows.
WHISPER_LANGUAGES = (
    "af am ar as az ba be bg bn bs ca cs cy da de el en es et eu fa fi fo fr gu haw he hi hr ht hu hy id is it ja ka "
    "kk kn ko la lb lt lv mi mk ml mn mr ms mt my ne nl no pa pl ps pt ro ru sd si sk sl sq sr sv sw ta te th tr tt "
    "tk uk ur uz vi zh"
)
WHISPER_NAMES = {"cmn": "zh", "yue": "zh", "nb": "no", "hyw": "hy"}


def whisper_language(language: str) -> str:
    code = WHISPER_NAMES.get(base_language(language), base_language(language))
    require(
        code in WHISPER_LANGUAGES.split(),
        f"Whisper does not know {language}; set evaluation.recognizer to a CTC model for that language",
    )
    return code


def refuse_english_only(is_english_only: bool, name: str, language: str) -> None:
    require(
        base_language(language) == "en" or not is_english_only,
        f"{name} knows only English, and text.language is {language}; set evaluation.recognizer to auto",
    )


def choose_recognizer(name: str, language: str) -> str:
    if name == "auto":
        name = FOR_ENGLISH if base_language(language) == "en" else FOR_OTHERS
    refuse_english_only(bool(ENGLISH_ONLY.search(name)), name, language)
    if "whisper" in name.lower():
        whisper_language(language)
    return name

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from edentts.model.errors import require
from edentts.model.text.languages import base_language, check_language
from edentts.model.text.lexicon import Lexicon, is_phonemes

LONGEST_ENTRY = 100


@dataclass(frozen=True)
class TextConfig:
    tokens: Literal["phonemes", "characters"] = "phonemes"
    language: str = "en-us"
    lexicon: dict[str, str] | None = None

    def __post_init__(self) -> None:
        check_language(self.language)
        for written, spoken in (self.lexicon or {}).items():
            entry = f"lexicon entry {written!r}"
            require(bool(written.strip() and spoken.strip("/ ")), f"{entry} needs a word and a way to say it")
            require(max(len(written), len(spoken)) <= LONGEST_ENTRY, f"{entry} is over {LONGEST_ENTRY} characters")
            if spoken.strip().startswith("/"):
                require(is_phonemes(spoken), f"{entry} needs a slash at each end of its phonemes")
                require(self.tokens == "phonemes", f"{entry} is in phonemes, and tokens are characters; respell it")
                require(not re.search(r"[A-Z@|⟦⟧]", spoken), f"{entry} is not IPA; write it like /həˈloʊ/")

    @property
    def is_english(self) -> bool:
        return base_language(self.language) == "en"

    @cached_property
    def entries(self) -> Lexicon:
        return Lexicon(self.lexicon or {}, self.is_english)


ENGLISH = TextConfig()

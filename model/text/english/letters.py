"""Letters said by name. espeak-ng takes the letter A for the article, and "IQ" or "AM" for words."""

import re

from edentts.model.text.english.words import NEW_SENTENCE
from edentts.model.text.rules import Match, one_of

# Just after the stop of an initial, as in "J. Smith", which ends no sentence.
INITIAL_STOP = rf"(?:(?<=\b[A-HJ-Z]\.)|(?<=\b[A-Z]\. I\.))(?= [A-Z])(?!{NEW_SENTENCE})"
WORDS = one_of("""
    ALL AND ARE BE BUT BY DO FOR GO HAS HE HER HI HIS IF IN IS ME MY NO NOT OF OH ON OR OUR SHE SO THAT THE THIS TO UP
    WAS WE WHAT WHY WITH YES YOU
""")
WORDS_IF_SHOUTED = one_of("AH AM AN AS AT IT US WHO")
ARTICLE_NEVER_BEFORE = one_of("and or is was to in of through")
LETTER_A = (
    rf"(?<![\w'-])(?:a(?= [a-z]\b(?![-'])| {ARTICLE_NEVER_BEFORE} )|(?<=\b[a-z] )a|A(?= [A-Z]\b(?![-']))"
    rf"|(?<=\w )A(?= (?![A-Z][a-z]))|A(?= {ARTICLE_NEVER_BEFORE} ))(?= )"
)


def _capitals(match: Match) -> str:
    """A run of words in capitals is shouted if it has an everyday word, and else is acronyms."""
    if re.search(rf"\b{WORDS}\b", match[0]):
        return re.sub(
            rf"\b(?!(?<=THE )US)(?:{WORDS}|{WORDS_IF_SHOUTED}|A(?= \w\w))\b", lambda word: word[0].lower(), match[0]
        )
    return re.sub(r"(?<![\w'])([A-Z])([A-Z])\b", r"\1 \2", match[0])


def name_letters(spoken: str) -> str:
    """For espeak-ng's eyes only: it names an A that has a hyphen after it."""
    spoken = re.sub(rf"\.{INITIAL_STOP}", "-", spoken)
    spoken = re.sub(r"\b[A-Z][A-Z']*+(?: [A-Z][A-Z']*+\b)*\b", _capitals, spoken)
    spoken = re.sub(r"\bIm\b", "I'm", spoken)
    return re.sub(LETTER_A, "A-", spoken)

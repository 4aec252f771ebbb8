import pytest
from builders import SENTENCES
from hypothesis import given
from hypothesis import strategies as st

from edentts.model.errors import InputError
from edentts.model.text.config import ENGLISH, TextConfig
from edentts.model.text.normalize import normalize
from edentts.model.text.phrases import (
    CLAUSE_PAUSE,
    MAX_CHARACTERS,
    PARAGRAPH_PAUSE,
    SENTENCE_PAUSE,
    split_phrases,
    utterances,
)
from edentts.model.text.symbols import SymbolTable
from edentts.model.text.tokens import tokenize
from edentts.model.text.unspeakable import unspeakable

LETTERS = TextConfig("characters"), SymbolTable(" .abcdefghijklmnopqrstuvwxy")


@pytest.mark.parametrize(
    ("written", "tokens"),
    [
        ("Hello, world", " həlˈoʊ, wˈɜːld."),
        ("Stop. 2 left", " stˈɑːp. tˈuː lˈɛft."),
        ("a", " ˈeɪ."),
        ("c a t", " sˈiːʲ ˈeɪ tˈiː."),
        ("Plan A is a B", " plˈæn ˈeɪ ɪz ɐ bˈiː."),
        ("2 am, IQ, AI", " tˈuː ˈeɪ ˈɛm, aɪ kjˈuː, ˈeɪ ˈaɪ."),
        ("STOP IT OR GO", " stˈɑːp ɪt ɔːɹ ɡˈoʊ."),
    ],
)
def test_phonemes(written, tokens):
    assert tokenize(normalize(written), ENGLISH) == tokens


def test_unseen_symbols_get_a_stand_in_or_are_reported():
    table = SymbolTable([" ", ".", "a"])
    assert table.encode("a;z?") == [2, 0, 1]
    assert table.unknown("a;z?") == ["z"]


def test_what_has_no_sound_is_named():
    assert unspeakable("Café “naïve” — 5 € & ½ … 你好 😀 мм ✓", ENGLISH) == ["м", "✓", "你", "好", "😀"]
    assert unspeakable("мир 😀", TextConfig(language="ru", lexicon={"😀": "улыбка"})) == []


@given(st.characters(categories=["Lu", "Ll", "Lo", "N", "Sm", "Sc", "So"], exclude_characters="|−⁄"))
def test_no_letter_number_or_symbol_goes_in_silence(character):
    assert normalize(character) or unspeakable(character, ENGLISH)


def test_speaking_warns_of_what_it_skips(caplog):
    (said,) = utterances("A 😀 zoo", *LETTERS)
    assert said.tokens == LETTERS[1].encode(" a oo.")
    assert "grinning face" in caplog.text and "'z'" in caplog.text


@pytest.mark.parametrize("text", ["", " ?! … ", "你好", "z"])
def test_nothing_to_say_is_an_error(text):
    with pytest.raises(InputError, match="nothing to say"):
        list(utterances(text, *LETTERS))


def test_phrases_break_between_sentences_only():
    phrases = list(split_phrases("Dr. Oak paid $4.50 at\n8:00. J. Elm chose B. It won.\r\n\r\nThe end"))
    assert [phrase.pause_before for phrase in phrases] == [0, SENTENCE_PAUSE, SENTENCE_PAUSE, PARAGRAPH_PAUSE]


def test_a_book_keeps_its_layout():
    book = """CHAPTER II
The ferry was late again, and so we wrote a long letter to our cousin
Margaret about the crossing and about all that we still had to pur-
chase:
- rope
- lamp oil

* * *

“Is that all?” she asked."""
    assert list(split_phrases(book)) == [
        (" CHAPTER two.", 0),
        (
            " The ferry was late again, and so we wrote a long letter to our cousin Margaret about the crossing and "
            "about all that we still had to purchase.",
            SENTENCE_PAUSE,
        ),
        (" rope.", SENTENCE_PAUSE),
        (" lamp oil.", SENTENCE_PAUSE),
        (" Is that all?", PARAGRAPH_PAUSE),
        (" she asked.", CLAUSE_PAUSE),
    ]


@given(st.lists(st.sampled_from([*SENTENCES[:5], "and on " * 60, "x" * 700, ",", "\n", "\n\n"]), max_size=12))
def test_phrases_are_short_and_lose_nothing(parts):
    text = " ".join(parts)
    phrases = [phrase.spoken for phrase in split_phrases(text)]
    assert all(len(phrase) <= MAX_CHARACTERS + 2 for phrase in phrases)
    assert list(filter(str.isalpha, "".join(phrases))) == list(filter(str.isalpha, text))

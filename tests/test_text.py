import pytest
from builders import SENTENCES
from hypothesis import given
from hypothesis import strategies as st

from edentts.model.text.config import TextConfig
from edentts.model.text.normalize import normalize
from edentts.model.text.phrases import MAX_CHARACTERS, PARAGRAPH_PAUSE, SENTENCE_PAUSE, split_phrases
from edentts.model.text.symbols import SymbolTable
from edentts.model.text.tokens import tokenize


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("I have 5 dollars", " I have five dollars."),
        ("It costs $49.95!", " It costs forty-nine dollars ninety-five cents!"),
        ("$1, £0.01 or €2.5 million", " one dollar, one penny or two point five million euros."),
        ("Dr. Who lives on Elm St. in town", " doctor Who lives on Elm street in town."),
        ("At 8:00, 9:05 p.m. or 14:00?", " At eight o'clock, nine oh five PM or fourteen hundred?"),
        ("the 21st of May, 1984", " the twenty-first of May, nineteen eighty-four."),
        ("the 1990s", " the nineteen nineties."),
        ("1,234,567", " one million two hundred thirty-four thousand five hundred sixty-seven."),
        ("-3.14 & 50%", " minus three point one four and fifty percent."),
        ("agent 007, B2", " agent zero zero seven, B two."),
        ("“Well…” — she said (twice)", " Well. she said, twice."),
        ("1½ cups, 3/4 full", " one and one half cups, three quarters full."),
        ("pages 10-12", " pages ten to twelve."),
        ("1990–95, 1.5-2.5", " nineteen ninety to ninety-five, one point five to two point five."),
        ("9:00-5:00, won 3-1", " nine o'clock to five o'clock, won three-one."),
        ("$5-10 million", " five to ten million dollars."),
        ("$2 billion dollars, €2,50", " two billion dollars, two euros fifty cents."),
        ("10² or 10⁶, 5*3", " ten squared or ten to the power of six, five times three."),
        ("1 1/2 or -.5", " one and one half or minus point five."),
        ("I said no. 5 left No. 9", " I said no. five left number nine."),
        ("on Main St. It is near St. Ives", " on Main street. It is near saint Ives."),
        ("?!", ""),
    ],
)
def test_spoken_form(written, spoken):
    assert normalize(written) == spoken


@given(st.text(st.sampled_from("0123456789$£.,:%-/ athsmk") | st.characters(codec="utf-8")))
def test_any_text_comes_out_framed_and_without_digits(text):
    spoken = normalize(text)
    assert not any(character.isdecimal() for character in spoken)
    assert spoken == "" or (spoken[0] == " " and spoken.rstrip("'")[-1] in ".?!")


def test_a_very_long_number_is_read_digit_by_digit():
    assert normalize("7" * 5000).split() == ["seven"] * 4999 + ["seven."]


def test_tokens_are_phonemes_or_characters():
    assert tokenize(" Hello, world.", TextConfig("phonemes")) == " həlˈoʊ, wˈɜːld."
    assert tokenize(" Hello.", TextConfig("characters")) == " hello."


def test_unseen_symbols_get_a_stand_in_or_are_reported():
    table = SymbolTable([" ", ".", "a"])
    assert table.encode("a;z?") == [2, 0, 1]
    assert table.unknown("a;z?") == ["z"]


def test_phrases_break_between_sentences_only():
    phrases = list(split_phrases("Dr. Oak paid $4.50 at\n8:00. J. Elm did not.\r\n\r\nThe end"))
    assert [phrase.pause_before for phrase in phrases] == [0, SENTENCE_PAUSE, PARAGRAPH_PAUSE]


@given(st.lists(st.sampled_from([*SENTENCES[:5], "and on " * 60, "x" * 700, ",", "\n\n"]), max_size=12))
def test_phrases_are_short_and_lose_nothing(parts):
    text = " ".join(parts)
    phrases = [phrase.spoken for phrase in split_phrases(text)]
    assert all(len(phrase) <= MAX_CHARACTERS + 2 for phrase in phrases)
    assert list(filter(str.isalpha, "".join(phrases))) == list(filter(str.isalpha, text))

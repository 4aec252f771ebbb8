import pandas as pd
import pytest
from transformers import AutoConfig, AutoProcessor
from transformers.models.whisper.tokenization_whisper import LANGUAGES

from edentts.model.errors import InputError
from edentts.model.judges import FOR_ENGLISH, FOR_OTHERS, WHISPER_LANGUAGES, choose_recognizer
from edentts.model.scoring import Transcriber, error_rates
from edentts.model.text.config import TextConfig
from edentts.model.text.languages import espeak_languages
from edentts.model.text.normalize import normalize
from edentts.model.text.phrases import split_phrases
from edentts.model.text.tokens import tokenize
from edentts.stages.evaluate import wer_by_speaker


@pytest.mark.parametrize(
    ("language", "written", "phrases"),
    [
        ("es", "¿Son 1.200 o 3,5? ¡Sr. Gil, 2ª!", ["Son mil doscientos o tres coma cinco?", "señor Gil, segunda!"]),
        (
            "de",
            "Am 3. Mai, z. B. 12. Dann -0,5",
            ["Am dritten Mai, zum Beispiel zwölf.", "Dann minus null Komma fünf."],
        ),
        ("fr", "le 1er, 2\u202f000 ou 1,5", ["le premier, deux mille ou un virgule cinq."]),
        ("hi", "नमस्ते। आप 1,200.5 हैं?", ["नमस्ते.", "आप 1200.5 हैं?"]),
        ("cmn", "你好。世界", ["你好.", "世界."]),
    ],
)
def test_numbers_and_sentences_follow_the_language(language, written, phrases):
    assert [phrase.spoken.strip() for phrase in split_phrases(written, TextConfig(language=language))] == phrases


def test_every_language_reads_numbers():
    for language in espeak_languages():
        assert normalize("3. a 007, -12, 2,5 1.000 4º", TextConfig(language=language))


def test_a_borrowed_word_leaves_no_language_marker():
    assert tokenize(" Das Team.", TextConfig(language="de")) == " das tˈiːm."


def test_the_judge_knows_the_language():
    assert [choose_recognizer("auto", language) for language in ("en", "pt-br")] == [FOR_ENGLISH, FOR_OTHERS]
    assert set(WHISPER_LANGUAGES.split()) <= set(LANGUAGES)


def test_an_english_model_is_refused_under_any_name(tmp_path):
    for kind in (AutoConfig, AutoProcessor):
        kind.from_pretrained(FOR_ENGLISH).save_pretrained(tmp_path / "mine")
    with pytest.raises(InputError, match="knows only English"):
        Transcriber(str(tmp_path / "mine"), "es")


@pytest.mark.parametrize(
    ("language", "said", "heard", "wer"),
    [
        ("es", " Tengo veintidós años, señor.", "¡Tengo 22 anos, Señor!", 25),
        ("hi", " नमस्ते दुनिया.", "नमस्ते दुनियो।", 50),
        ("cmn", " 你好世界.", "你好，世间", 25),
        ("en-us", " mister ⟦Le_Roy|ləɹˈɔɪ⟧ has two.", "Mr. Le Roy has 2", 0),
    ],
)
def test_words_are_compared_in_any_script(language, said, heard, wer):
    assert error_rates([said], [heard], language)["wer"] == wer


def test_each_speaker_has_an_error_rate():
    table = pd.DataFrame(
        {"speaker": ["a (1)", "b", "b"], "spoken": "go on", "heard_from_voice": ["GO ON", "GO", "GO ON"]}
    )
    assert wer_by_speaker(table, "en-us") == {"a _1_": 0, "b": 25}

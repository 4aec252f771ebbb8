import shutil
from dataclasses import replace

import pytest
from builders import edit, run
from hypothesis import given
from hypothesis import strategies as st

from edentts.model.text.config import TextConfig
from edentts.model.text.lexicon import STAND_IN
from edentts.model.text.normalize import normalize
from edentts.model.text.tokens import tokenize
from edentts.model.voice_folder import StoredVoice, write_voice

ENTRIES = {"nginx": "engine x", "Nice": "neece", "C++": "see plus", "1": "ace", "IV": "I V", "R2": "artoo 2"}
CONFIG = TextConfig(lexicon=ENTRIES | {"new": "noo", "new york": "/nu ˈjɔrk/", "Eden": "/ˈiːdən/"})


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("NGINX, Nginx's, nginxes", " engine x, engine x's, nginxes."),
        ("Dr. Nice is nice", " doctor neece is nice."),
        ("C++ 1 of 1,000 or 2.1", " see plus ace of one thousand or two point one."),
        ("Chapter IV, R2", " Chapter I V, artoo two."),
        ("new New\nYork", " noo ⟦new_york|nu_jˈɔɹk⟧."),
    ],
)
def test_an_entry_overrides_words_and_rules(written, spoken):
    assert normalize(written, CONFIG) == spoken


def test_phonemes_are_said_as_given_and_survive_a_second_reading():
    spoken = normalize("a New York inn, the Eden's", CONFIG)
    assert tokenize(spoken, CONFIG) == " ɐ nu jˈɔɹk ˈɪn, ðɪʲ ˈiːdənz."
    assert normalize(spoken) == spoken


@given(st.lists(st.sampled_from(["nginx", "Eden", "1", STAND_IN, " ", " ", ".com", "@", "$", "'s", "⟦", "|"])))
def test_each_entry_comes_back_in_its_place(parts):
    text = "".join(parts)
    spoken = normalize(f"nginx {text} Nice", CONFIG)
    assert spoken.startswith(" engine x") and spoken.endswith("neece.")
    assert spoken.count(STAND_IN) == text.count(STAND_IN)


def test_normalize_uses_the_project_or_the_voice(built, tmp_path):
    for name in ("params.yaml", "dvc.yaml"):
        shutil.copy(built / name, tmp_path)
    edit(tmp_path / "params.yaml", "lexicon: {}", "lexicon: {nginx: engine x}")
    card, weights = (stored := StoredVoice(built / "voice")).card, stored.parts()
    write_voice(tmp_path / "other", replace(card, text=TextConfig(language="es", lexicon={"nginx": "ene"})), weights)
    assert run("edentts", "normalize", "nginx 2", cwd=tmp_path) == " engine x two.\n"
    assert run("edentts", "normalize", "--voice", "other", "nginx 2", cwd=tmp_path) == " ene dos.\n"


def test_a_number_in_the_lexicon_leaves_money_alone():
    config = TextConfig(lexicon={"747": "seven forty-seven"})
    assert normalize("747s: 747, $747", config).endswith("seven forty-seven, seven hundred forty-seven dollars.")

import shutil
from dataclasses import replace

import pytest
from builders import DEFAULTS, ROOT, edit

from edentts.model.errors import InputError
from edentts.model.text.config import TextConfig
from edentts.stages.diagnosis import likely_cause
from edentts.stages.params import EvaluationParams, load_params


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  hop: 256", "  hopp: 256", r"params.yaml:\d\d: mel.hopp is not a setting; did you mean hop\?"),
        ("\nseed: 0", "\nseed: 0\ncolour: red", "colour is not a setting; remove it"),
        ("\nseed: 0", "\nseed: yes", "seed: Input should be a valid integer"),
        ("\nseed: 0", "\nseed: 0\nseed: 1", "duplicate key"),
        ("steps: 100\n", "steps: 0\n", "presets.tiny.acoustic.training: steps must be from 1"),
        ("preset: fast", "preset: quick", "'quick' is unknown; use one of fast, "),
        ("tokens: phonemes", "tokens: letters", "presets.fast.tokens: Input should be 'phonemes' or 'characters'"),
        ("language: en-us", "language: de_DE", r"yaml:\d\d: text: language 'de_DE' is unknown; did you mean de\?"),
        ("language: en-us", "language: eo", "Whisper does not know eo"),
        ("lexicon: {}", "lexicon: {007: bond}", r"yaml:\d\d: text.lexicon: .* put it in quotes"),
        ("lexicon: {}", "lexicon: {nginx: /h@loU/}", "'nginx' is not IPA"),
        ("lexicon: {}", "lexicon: {nginx: ''}", "needs a word and a way to say it"),
    ],
)
def test_a_bad_setting_is_refused_by_name(workplace, old, new, message):
    shutil.copy(ROOT / "params.yaml", workplace)
    edit(workplace / "params.yaml", old, new)
    with pytest.raises(InputError, match=message):
        load_params()


def test_an_english_recognizer_never_judges_another_language():
    with pytest.raises(InputError, match="knows only English"):
        replace(DEFAULTS, text=TextConfig(language="es"), evaluation=EvaluationParams("openai/whisper-base.en"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"evaluation": {"recordings": {"wer": 95}}}, "transcripts do not match"),
        ({"minutes": 2}, "too little; record"),
        ({"params": replace(DEFAULTS, preset="paper", vocoder="hifigan")}, "set presets.paper.tokens"),
        ({"forward_sum_loss": 4}, "no alignment"),
        ({"vocoder_mel_loss": 1}, "vocoder is undertrained"),
    ],
)
def test_babble_is_traced_to_its_cause(change, cause):
    healthy = {
        "evaluation": {"recordings": {"wer": 4}},
        "minutes": 50,
        "forward_sum_loss": 1.5,
        "vocoder_mel_loss": 0.2,
    }
    assert cause in likely_cause(**{"params": DEFAULTS, **healthy, **change})

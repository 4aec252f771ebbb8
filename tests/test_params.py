import re
import shutil
from dataclasses import replace

import pytest
from builders import DEFAULTS, ROOT, edit

from edentts.model.eden.network import EdenTTS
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


def test_settings_that_a_stored_project_or_voice_lacks_are_off(workplace):
    later = "support_below_minutes|durations|positions|sharpening|steady_pitch|word_gap|growth|purity"
    (workplace / "params.yaml").write_text(re.sub(rf"(?m)^ +({later}):.*\n", "", (ROOT / "params.yaml").read_text()))
    preset = load_params().chosen
    model, training = preset.acoustic.model, preset.acoustic.training
    assert model.durations == "attention" and training.sized_for(24) == training
    assert not any([preset.support_below_minutes, preset.vocoder.model.purity, model.sharpening, model.steady_pitch])
    assert not re.search("positions|is_space", " ".join(EdenTTS(model, DEFAULTS.mel, 40, 1).state_dict()))

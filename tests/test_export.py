"""An exported voice, in the real Piper, wyoming-piper and sherpa-onnx."""

from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from builders import SENTENCES, contents, run

from edentts import Voice
from edentts.benchmarks.runtimes import RUNTIMES
from edentts.model.audio.pitch import log_pitch
from edentts.model.errors import InputError
from edentts.model.speaking.piper_export import PAUSE_SECONDS, export_for_piper
from edentts.model.voice_folder import StoredVoice, write_voice

TEXTS = ["No.", SENTENCES[0], " and ".join(each.rstrip(".?!").lower() for each in SENTENCES[:4]) + "."]


@pytest.fixture(scope="module")
def exported(built, tmp_path_factory):
    model = tmp_path_factory.mktemp("exported") / "mine.onnx"
    run("edentts", "export", "-o", model, cwd=built)
    return model


def changed(built, folder, **fields):
    stored = StoredVoice(built / "voice")
    write_voice(folder, replace(stored.card, **fields), stored.parts())
    return StoredVoice(folder)


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize(("speaker", "speed"), [(0, 1.0), (1, 1.5)])
def test_each_runtime_keeps_length_speaker_and_speed(built, exported, runtime, speaker, speed):
    voice = Voice.load(built / "voice")
    for text, theirs in zip(TEXTS, RUNTIMES[runtime](exported, TEXTS, speaker, speed), strict=True):
        ours = voice.synthesize(text, voice.speakers[speaker], speed).samples
        theirs = theirs[: -round(PAUSE_SECONDS * voice.sample_rate)]
        assert len(theirs) == pytest.approx(len(ours), rel=0.05, abs=2048)
    assert np.median(log_pitch(theirs, voice.card.mel)) == pytest.approx(
        np.median(log_pitch(ours, voice.card.mel)), abs=0.05
    )


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_one_speaker_needs_no_id(built, tmp_path, runtime):
    export_for_piper(changed(built, tmp_path / "voice", speakers=["high"]), tmp_path / "one.onnx")
    (samples,) = RUNTIMES[runtime](tmp_path / "one.onnx", TEXTS[1:2])
    assert np.abs(samples).max() > 0.01


def test_a_chunk_with_no_sound_is_silent(exported):
    inputs = {"input": [[1, 0, 2]], "input_lengths": [3], "scales": np.ones(3, np.float32), "sid": [0]}
    (samples,) = onnxruntime.InferenceSession(exported).run(None, {name: np.array(x) for name, x in inputs.items()})
    assert samples.size and not samples.any()


def test_a_refused_export_says_why_and_writes_nothing(built, tmp_path):
    stored, out = StoredVoice(built / "voice"), tmp_path / "out"
    out.mkdir()
    with pytest.raises(InputError, match="reads characters"):
        text = replace(stored.card.text, tokens="characters")
        export_for_piper(changed(built, tmp_path / "voice", text=text), out / "a.onnx")
    with pytest.raises(InputError, match=r"must end in \.onnx"):
        export_for_piper(stored, out / "a.wav")
    (out / "tokens.txt").write_text("another model's")
    with pytest.raises(InputError, match="another model"):
        export_for_piper(stored, out / "a.onnx")
    with pytest.raises(InputError, match="cannot write"):
        export_for_piper(stored, out / "tokens.txt" / "a.onnx")
    assert list(contents(out).values()) == [b"another model's"]

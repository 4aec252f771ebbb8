import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from builders import ROOT, SENTENCES, contents, hum, run
from speechmos import dnsmos

from edentts import Voice
from edentts.model.audio.pitch import log_pitch
from edentts.model.errors import InputError
from edentts.model.scoring import MOS_WINDOW, error_rates, predicted_mos, prepare
from edentts.model.text.phrases import SENTENCE_PAUSE
from edentts.model.voice_folder import StoredVoice, write_voice


@pytest.fixture(scope="module")
def voice(built):
    return Voice.load(built / "voice")


def test_each_speaker_keeps_their_own_pitch(voice):
    assert voice.speakers == ["high", "low"]
    for speaker, hertz in (("high", 205), ("low", 105)):
        samples = voice.synthesize(SENTENCES[0], speaker).samples
        assert np.exp(np.median(log_pitch(samples, voice.card.mel))) == pytest.approx(hertz, rel=0.15)


@pytest.mark.parametrize("speed", [0.5, 0.8, 1.6, 2.0])
def test_speed_scales_length(voice, speed):
    normal, changed = (len(voice.synthesize(SENTENCES[0], speed=each).samples) for each in (1, speed))
    assert normal / changed == pytest.approx(speed, rel=0.06)


def test_long_text_streams_in_short_quiet_edged_chunks(voice):
    text = " ".join(SENTENCES[:20]) + " and on" * 300
    chunks = [chunk.samples for chunk in voice.stream(text)]
    assert len(chunks) > 25 and max(map(len, chunks)) < 30 * voice.sample_rate
    assert all(chunk[0] == chunk[-1] == 0 and np.abs(chunk).max() <= 1 for chunk in chunks)
    np.testing.assert_array_equal(np.concatenate(chunks), voice.synthesize(text).samples)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " ?! "}, "nothing to say"),
        ({"speaker": "x"}, "has high, low"),
        ({"speed": float("nan")}, "speed must"),
    ],
)
def test_a_bad_request_is_refused(voice, arguments, message):
    with pytest.raises(InputError, match=message):
        voice.synthesize(**{"text": "Hello", **arguments})


@pytest.mark.parametrize("pattern", ["*.json", "acoustic*.onnx"])
def test_a_damaged_folder_is_refused(built, tmp_path, pattern):
    file = next(shutil.copytree(built / "voice", tmp_path / "voice").glob(pattern))
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        Voice.load(tmp_path / "voice")


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "voice.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="upgrade"):
        Voice.load(tmp_path)


def test_a_replacement_that_dies_leaves_the_old_voice(built, tmp_path, monkeypatch):
    card, weights = (stored := StoredVoice(built / "voice")).card, stored.parts()
    write_voice(tmp_path, card, weights)
    rename = Path.replace
    monkeypatch.setattr(Path, "replace", lambda old, new: 1 / 0 if new.suffix == ".json" else rename(old, new))
    with pytest.raises(ZeroDivisionError):
        write_voice(tmp_path, card, {"weights": b"other"})
    assert (StoredVoice(tmp_path).card, StoredVoice(tmp_path).parts()) == (card, weights)


def test_say_matches_python_and_labels_its_files(built, voice, tmp_path):
    (tmp_path / "lines.txt").write_bytes(b"\xef\xbb\xbfFirst line.\r\n\r\nI have 5 dollars\r\n")
    run("edentts", "say", "--lines", tmp_path / "lines.txt", "-o", tmp_path / "out", cwd=built)
    run("edentts", "say", "-o", tmp_path / "piped.wav", cwd=built, stdin="I have 5 dollars")
    voice.synthesize("I have five dollars.").save(tmp_path / "python.wav")
    written = contents(tmp_path / "out")
    assert sorted(map(str, written)) == ["0001.wav", "0002.wav"]
    assert written[Path("0002.wav")] == (tmp_path / "piped.wav").read_bytes() == (tmp_path / "python.wav").read_bytes()
    (tmp_path / "lines.txt").write_text("Fewer lines.")
    refusal = run(
        "edentts", "say", "--lines", tmp_path / "lines.txt", "-o", tmp_path / "out", cwd=built, succeeds=False
    )
    assert "0002.wav would be taken" in refusal
    with soundfile.SoundFile(tmp_path / "piped.wav") as file:
        assert file.comment == "Synthetic speech"


def test_a_failed_say_leaves_no_file(built, tmp_path):
    assert "nothing to say" in run("edentts", "say", "...", "-o", tmp_path / "out.wav", cwd=built, succeeds=False)
    assert contents(tmp_path) == {}


def test_normalize_answers_line_for_line():
    assert (
        run("edentts", "normalize", cwd=ROOT, stdin="I have 5 dollars\n\n2nd\n")
        == " I have five dollars.\n\n second.\n"
    )


def test_error_rates_ignore_case_and_punctuation():
    assert error_rates([" One, two-three four."], ["ONE TWO THREE FOR"]) == pytest.approx({"wer": 25, "cer": 100 / 18})


def test_each_tokens_duration_is_reported_and_can_be_scaled(voice):
    text = f"{SENTENCES[0]} {SENTENCES[1]}"
    tokens, seconds = zip(*voice.durations(text), strict=True)
    assert tokens[0] == " " and sum(token in ".?" for token in tokens) == 2

    def length(scales):
        return len(voice.synthesize(text, scales=scales).samples) / voice.sample_rate

    scales = np.ones(len(tokens))
    assert length(scales) == length(None) == pytest.approx(sum(seconds) + SENTENCE_PAUSE, abs=0.05)
    scales[-9:-4] = 5
    assert length(scales) - length(None) == pytest.approx(4 * sum(seconds[-9:-4]), abs=0.03)
    for wrong, message in ((scales[1:], f"give {len(tokens)} scales"), (-scales, "from 0 to")):
        with pytest.raises(InputError, match=message):
            length(wrong)


def test_the_predicted_mos_is_the_packages_own():
    window = np.resize(prepare(hum(150, 2), 22050), MOS_WINDOW)
    assert predicted_mos([window]) == pytest.approx(dnsmos.run(window, 16_000)["p808_mos"], abs=1e-5)

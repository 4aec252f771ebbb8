"""`edentts check`, and the same report from a build."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from builders import DEFAULTS, REFERENCE, ROOT, SENTENCES, contents, edit, environment, hum, make_corpus, run
from hypothesis import given
from hypothesis import strategies as st

from edentts.stages.duplicates import same_audio
from edentts.stages.inspection import inspect_source

CORPORA = REFERENCE.with_name("corpora")
SET_ASIDE = {
    "absent": "",
    "garbled": "not readable as audio",
    "empty": "empty",
    "dots": "no words",
    "hurried": "too short",
    "dragged": "too long",
    "copy_bytes": "clip0.wav (the same bytes)",
    "copy_sound": "clip1.wav (the same audio in another file)",
    "clip2": "copy_text.wav with a different transcript",
    "copy_text": "clip2.wav with a different transcript",
}
WARNED = {"clipped": "clipping", "telephone": "low bandwidth", "faint": "very quiet", "snowman": "'☃'"}
FINE = ["word", "paused", "stereo"]


def speech(hertz, text, rate=22050):
    samples = hum(hertz, len(text) / 20, rate)
    return samples + np.random.default_rng(hertz).normal(0, 0.003, len(samples))


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    folder, texts = tmp_path_factory.mktemp("corpora") / "messy", iter(SENTENCES)
    (folder / "wavs").mkdir(parents=True)
    listed = {
        name: next(texts) for name in dict.fromkeys([*(f"clip{n}" for n in range(9)), *SET_ASIDE, *WARNED, *FINE])
    }
    listed |= {"copy_bytes": listed["clip0"], "copy_sound": listed["clip1"].upper(), "word": "Yes."}
    sounds = {name: speech(100 + 7 * index, text) for index, (name, text) in enumerate(listed.items())}
    listed |= {"dots": "...", "snowman": f"☃ {listed['snowman']}"}
    sounds |= {
        "empty": np.zeros(0),
        "hurried": sounds["hurried"][:4000],
        "dragged": np.tile(sounds["dragged"], 5),
        "copy_bytes": sounds["clip0"],
        "copy_text": sounds["clip2"],
        "clipped": sounds["clipped"].clip(-0.3, 0.3),
        "telephone": soxr.resample(soxr.resample(sounds["telephone"], 22050, 8000), 8000, 22050),
        "faint": sounds["faint"] / 200,
        "word": speech(300, "Yes, yes"),
        "paused": np.insert(sounds["paused"], 20000, np.zeros(20 * 22050)),
    }
    for name in sounds.keys() - {"absent", "copy_sound", "stereo"}:
        soundfile.write(folder / "wavs" / f"{name}.wav", sounds[name], 22050)
    (folder / "wavs/garbled.wav").write_text("not audio")
    soundfile.write(folder / "wavs/copy_sound.flac", soxr.resample(sounds["clip1"], 22050, 16000) / 2, 16000)
    soundfile.write(
        folder / "wavs/stereo.wav", np.tile(speech(310, listed["stereo"], 48000), (2, 1)).T, 48000, "PCM_24"
    )
    (folder / "metadata.csv").write_text("".join(f"{name}|{text}\n" for name, text in listed.items()), encoding="utf-8")
    return folder


def check(*arguments, cwd):
    command = ["edentts", "check", *arguments]
    return subprocess.run(command, cwd=cwd, env=environment(), capture_output=True, text=True)


def by_clip(report, corpus, set_aside):
    ids = [line.partition("|")[0] for line in (corpus / "metadata.csv").read_text(encoding="utf-8").splitlines()]
    return {
        ids[each["line"] - 1] if each["line"] else Path(each["file"]).stem: each["cause"]
        for each in report["problems"]
        if each["set_aside"] == set_aside
    }


def assert_names_every_fault(report, corpus):
    for expected, found in ((SET_ASIDE, by_clip(report, corpus, True)), (WARNED, by_clip(report, corpus, False))):
        assert found.keys() == expected.keys()
        assert all(expected[name] in cause for name, cause in found.items()), found
    assert report["clips"] == report["speakers"]["messy"]["clips"] == 8 + len(WARNED) + len(FINE)
    assert report["seconds"] - report["trimmed_seconds"] == pytest.approx(19 - 0.1 * report["clips"], abs=0.3)
    assert "long silences are shortened in 1 of the clips" in report["notes"]


def test_check_names_every_fault_and_writes_nothing(messy, tmp_path):
    before = contents(messy.parent)
    result = check("messy", "--json", cwd=messy.parent)
    assert result.returncode == 0 and contents(messy.parent) == before
    assert_names_every_fault(json.loads(result.stdout), messy)

    shutil.make_archive(tmp_path / "messy", "zip", messy)
    text = check("messy.zip", cwd=tmp_path).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["messy.zip"]
    assert "Usable: 15 clips" in text and "Set aside: 10" in text and len(text.splitlines()) < 30
    assert "  messy.zip/wavs/garbled.wav: not readable" in text and ".edentts" not in text


def test_a_build_logs_the_same_report_and_counts_bad_clips_across_stages(messy, tmp_path):
    corpus = shutil.copytree(messy, tmp_path / "messy")
    run("edentts", "init", ".", "--corpus", "messy", "--preset", "tiny", cwd=tmp_path)
    run("dvc", "repro", "energy", cwd=tmp_path)
    (logged,) = tmp_path.glob("mlruns/*/artifacts/corpus.json")
    report = json.loads(logged.read_bytes())
    assert_names_every_fault(report, corpus)
    assert logged.with_suffix(".png").exists()
    assert len((tmp_path / "data/examples.jsonl").read_text().splitlines()) == report["clips"]

    with (corpus / "metadata.csv").open("a") as listing:  # too few for any one stage to stop
        listing.writelines(f"lost{number}|Nothing was recorded.\n" for number in range(6))
    assert "16 of 31 clips are unusable" in run("dvc", "repro", "energy", cwd=tmp_path, succeeds=False)
    result = check(".", "--json", cwd=corpus)
    assert result.returncode == 2 and "16 of 31" in result.stderr and json.loads(result.stdout)["clips"] == 15


def test_check_takes_a_projects_settings_and_reports_when_nothing_is_usable(tmp_path):
    for name in ("params.yaml", "dvc.yaml"):
        shutil.copy(ROOT / name, tmp_path)
    edit(tmp_path / "params.yaml", "max_clip_seconds: 30", "max_clip_seconds: 1")
    result = check(make_corpus(tmp_path / "me"), cwd=tmp_path)
    assert result.returncode == 2 and "12 of 12" in result.stderr
    assert result.stdout.count("raise trim.max_clip_seconds") == 5 and "7 more" in result.stdout


@pytest.mark.skipif(not CORPORA.exists(), reason="the recordings are not beside the checkout")
@pytest.mark.parametrize(("name", "clips"), [("ljspeech-137", 137), ("vctk-12", 12)])
def test_clean_recordings_raise_no_alarm(name, clips):
    report = inspect_source(str(CORPORA / name), DEFAULTS, ROOT)
    assert (report["clips"], report["problems"]) == (clips, [])


@given(st.lists(st.integers(0, 199), min_size=1, max_size=50))
def test_planted_copies_are_found_among_clips_of_like_length(copied):
    originals = np.array([*range(200), *copied])
    vectors = np.random.default_rng(0).integers(-127, 128, (200, 32), np.int8)
    groups = same_audio([vectors[each].tobytes().hex() for each in originals], 1 + originals % 7 / 300)
    np.testing.assert_array_equal(groups[:, None] == groups, originals[:, None] == originals)

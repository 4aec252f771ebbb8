import argparse
import json
import re
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pyloudnorm
import pytest
import soundfile
from builders import contents, edit, hum, run
from listening_builders import ratings_of
from mlflow import MlflowClient

from edentts.model.errors import InputError
from edentts.pipelines.flows.listening_test import add_arguments
from edentts.stages import paths
from edentts.stages.listening import making
from edentts.stages.listening.levels import LUFS, PEAK, match_loudness
from edentts.stages.listening.sentences import audio_files
from edentts.stages.listening.study import Request, Sentence, clip_file, read_key, study_folder
from edentts.stages.listening.systems import read_clips
from edentts.stages.tables import read_table, write_json, write_table

FLOW = ("edentts", "flow", "listening-test")
QUALITY = {"recordings": 4.4, "vocoded": 4, "voice": 3, "piper": 4, "anchor": 1.5, "candidate": 3, "tacotron2": 3.5}


def check_blinding(study, key):
    page, meter = study / "page", pyloudnorm.Meter(22050)
    text = "".join(file.name + file.read_text() for file in page.glob("*.*")).lower()
    secrets = [*key.clips, "gold", "trap", *(word for each in key.sentences for word in (each.name, each.text.lower()))]
    assert [word for word in secrets if word in text] == []
    assert re.findall(r'"(\w{16})"', (page / "study.js").read_text()) == [key.study, *key.practice, *sorted(key.trials)]
    assert len({file.stat().st_mtime for file in page.rglob("*")}) == 1
    with zipfile.ZipFile(study / "page.zip") as archive:
        files = [each for each in archive.infolist() if not each.is_dir()]
        assert {each.filename: archive.read(each) for each in files} == {str(k): v for k, v in contents(page).items()}
        assert len({each.date_time for each in files}) == 1
        names = [each.filename for each in files if each.filename.endswith(".wav")]
        assert names == sorted(names)
    for file in page.glob("audio/*"):
        samples, rate = soundfile.read(file)
        assert (rate, samples.ndim, file.stat().st_size) == (22050, 1, 44 + 2 * len(samples))  # no room for a tag
        assert meter.integrated_loudness(samples) == pytest.approx(key.lufs, abs=0.1)
    assert (
        len({clip_file(study, key.clips[name][0]).stat().st_size for name in ("recordings", "vocoded", "anchor")}) == 3
    )


def test_from_a_built_project_to_the_table(project, monkeypatch):
    monkeypatch.chdir(project)
    edit(project / "params.yaml", "recognizer: judge", "recognizer: auto")
    study, elsewhere = study_folder("mos"), project / "metrics"
    with pytest.raises(InputError, match=r"lacks 2 of the 2 sentences.*sentences\.txt"):
        making.make_study(study, Request({}, {"tacotron2": "tacotron2"}, 2), seed=0)
    (elsewhere / "tacotron2").mkdir()
    for line in (project / "listening" / "sentences.txt").read_text().splitlines():
        quiet_stereo = 0.01 * np.tile(np.pad(hum(120, 1, 48000), 96000)[:, None], 2)
        soundfile.write((elsewhere / "tacotron2" / line.split("|")[0]).with_suffix(".FLAC"), quiet_stereo, 48000)
    recordings = read_table(paths.RECORDINGS)
    write_table(paths.RECORDINGS, recordings.assign(source="starter"))

    options = ("--audio", "tacotron2", "--voice", "../trained/candidate", "--sentences", "2")
    output = run(*FLOW, *options, cwd=elsewhere)
    key = read_key(study)
    assert list(key.clips) == list(QUALITY) and {each.speaker for each in key.sentences} == {"high", "low"}
    assert {each.recording for each in key.sentences} <= set(
        read_table(paths.EXAMPLES).query("split == 'test'").recording
    )
    assert "Predicted MOS" in output and "recordings (synthetic)" in output and "±" not in output
    predicted = json.loads((study / "results" / "figures.json").read_text())["systems"]
    assert predicted["piper"]["predicted_wer"] < 30 < predicted["tacotron2"]["predicted_wer"]
    assert soundfile.info(clip_file(study, key.clips["tacotron2"][0])).duration < 2
    lengths = [soundfile.info(file).duration for file in sorted(study.glob("speeds/*"))]
    assert len(lengths) == 5 and lengths[0] / lengths[-1] == pytest.approx(2, rel=0.15)
    check_blinding(study, key)

    write_json(study / "ratings" / "first.json", ratings_of(key, 0, QUALITY))
    for number in (1, 2):
        write_json(elsewhere / "mail" / f"{number}.json", ratings_of(key, number, QUALITY))
    (elsewhere / "mail" / "cut.json").write_text('{"format": 1, "stu')
    sent = {name: data for name, data in contents(study).items() if name.parts[0] != "results"}
    shutil.rmtree(project / "voice")  # a study outlives the voice that it tested
    output = run(*FLOW, "--ratings", "mail", cwd=elsewhere)
    assert "from 3 listeners" in output and "damaged file" in output and "Predicted" not in output
    assert sent.items() <= contents(study).items()

    client = MlflowClient(f"sqlite:///{project}/mlflow.db")
    experiment = client.get_experiment_by_name("edentts").experiment_id
    rated, unrated = client.search_runs([experiment], "tags.flow = 'listening-test'")
    figures = json.loads((study / "results" / "figures.json").read_text())
    assert rated.data.metrics["systems.voice.mos"] == figures["systems"]["voice"]["mos"]
    assert all("predicted" in name for name in unrated.data.metrics if name.startswith("systems"))
    logged = {each.path for folder in (None, "results") for each in client.list_artifacts(rated.info.run_id, folder)}
    assert logged >= {"key.json", "page.zip", "ratings", "speeds", "results/mos.png", "results/report.txt"}


def test_a_german_study_has_no_piper_and_is_never_made_over(project, monkeypatch):
    monkeypatch.chdir(project)
    edit(project / "voice" / "voice.json", '"en-us"', '"de"')
    making.make_study(study := study_folder("mos"), Request({}, {}, 2), seed=0)
    assert list(read_key(study).clips) == ["recordings", "vocoded", "voice", "anchor"]
    before = contents(study.parent)
    with pytest.raises(OSError, match="not empty"):
        making.make_study(study, Request({}, {}, 2), seed=0)
    assert contents(study.parent) == before


def test_other_options_are_not_taken_for_the_study_that_was_made():
    made = Request.parse(["old=models:/slt@champion"], ["glow=/a=b"], None)
    assert made == Request({"old": "models:/slt@champion"}, {"glow": "/a=b"}, None)
    assert all(each.is_met_by(made) for each in (made, Request({}, {}, None), replace(made, sentences=20)))
    changes = ({"voices": {"old": "/other"}}, {"audio": {"new": "/a=b"}}, {"sentences": 5})
    assert not any(replace(made, **change).is_met_by(made) for change in changes)


def test_systems_are_named_after_their_sources(workplace):
    add_arguments(parser := argparse.ArgumentParser())
    options = parser.parse_args(
        ["--voice", "models:/slt@champion", "--voice", "v3=models:/slt/3", "--audio", "./lr=1/"]
    )
    assert options.voice == ["slt-champion=models:/slt@champion", "v3=models:/slt/3"]
    assert options.audio == [f"lr-1={workplace.resolve()}/lr=1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["Piper=/a"], [], None), "another system is named 'Piper'"),
        ((["a=/a"], ["a=/b"], None), "NEW-NAME=/b"),
        (([], ["$x$=/a"], None), "cannot name a system"),
        (([], [], 1), "at least 2"),
    ],
)
def test_bad_options(arguments, message):
    with pytest.raises(InputError, match=message):
        Request.parse(*arguments)


def test_bad_audio_is_named(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(100), 22050)
    (tmp_path / "a.mp3").write_text("text")
    with pytest.raises(InputError, match=r"a\.mp3 and .*a\.wav are the same sentence"):
        audio_files(tmp_path, [Sentence("a", "Text.", "speaker", "hash")])
    for name, message in (("a.wav", "it is empty or silent"), ("a.mp3", "not readable")):
        with pytest.raises(InputError, match=f"{name}: {message}"):
            read_clips([tmp_path / name], 22050)


def test_loudness_is_that_of_the_standard_and_one_peak_turns_all_down():
    tone, random = np.sin(2 * np.pi * 997 * np.arange(48000 * 20) / 48000), np.random.default_rng(0)
    (faint, loud), lufs = match_loudness([1e-5 * tone, 3 * tone], 48000, random)
    # BS.1770: a full-scale 997 Hz sine reads -3.01.
    assert [20 * np.log10(each.max()) - 3.01 for each in (faint, loud)] == pytest.approx([LUFS, LUFS], abs=0.15)
    assert lufs == LUFS
    clicking = 0.05 * tone
    clicking[1000] = 1
    clips, lufs = match_loudness([tone, clicking], 48000, random)
    assert lufs < LUFS - 3 and np.abs(clips[1]).max() == pytest.approx(PEAK)
    assert [pyloudnorm.Meter(48000).integrated_loudness(each) for each in clips] == pytest.approx(
        [lufs, lufs], abs=0.01
    )

"""Retraining, through the real Prefect, DVC and MLflow."""

import errno
import itertools
import json
import os
import re
import signal
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from builders import contents, edit, environment, make_corpus, rebuilt, run
from mlflow import MlflowClient
from services import background, free_port, wait_for

from edentts.model.voice_folder import StoredVoice, voice_digest, write_voice
from edentts.pipelines.retraining.batches import Batch, wait_until_settled
from edentts.stages.champion import crown
from edentts.stages.tracking import open_run
from edentts.stages.tracking.registry import Registry

RETRAIN = ("edentts", "flow", "retrain")
LOADING = """
import mlflow, numpy
from edentts import Voice
mlflow.set_tracking_uri("sqlite:///mlflow.db")
address = "models:/my-project@champion"
(samples,) = mlflow.pyfunc.load_model(address).predict([{"text": "Hello.", "speaker": "mid"}])
for place in (address, "voice"):
    numpy.testing.assert_array_equal(samples, Voice.load(place).synthesize("Hello.", "mid").samples)
"""


@pytest.fixture
def waiting(project):
    """A project with a batch in incoming/."""
    make_corpus(project / "incoming" / "mid", clips=14, hertz=140)
    return project


def champion(project):
    version = MlflowClient(f"sqlite:///{project}/mlflow.db").get_model_version_by_alias("my-project", "champion")
    assert version.tags["voice"] == voice_digest(project / "voice")
    return int(version.version)


def outcomes(project):
    runs = MlflowClient(f"sqlite:///{project}/mlflow.db").search_runs(["1"], "tags.flow = 'retrain'")
    return [each.data.tags for each in runs if "outcome" in each.data.tags and each.info.status == "FINISHED"]


def test_a_schedule_promotes_a_voice_that_a_build_keeps_and_one_command_rolls_back(built, waiting, tmp_path):
    params = waiting / "params.yaml"
    edit(params, "cron: 0 3 * * *", "cron: at three")
    assert "retrain.cron is 'at three'" in run("edentts", "schedule", cwd=waiting, succeeds=False)
    edit(params, "cron: at three", "cron: '* * * * * */20'")
    with background("edentts", "schedule", cwd=waiting, log=tmp_path / "log") as schedule:
        wait_for(lambda: re.search("Promoted|is refused|error", (tmp_path / "log").read_text()), schedule)
        wait_for(lambda: outcomes(waiting), schedule)
    old, new = (StoredVoice(each / "voice").card for each in (built, waiting))
    assert new.speakers == [*old.speakers, "mid"] and new.symbols[: len(old.symbols)] == old.symbols
    assert champion(waiting) == 2
    (round_,) = (waiting / "retraining" / "rounds").iterdir()
    assert contents(round_ / "start") == contents(built / "voice")
    assert voice_digest(round_ / "start") in (round_ / "dvc.lock").read_text()
    assert set(json.loads((round_ / "metrics/evaluation.json").read_text())["speakers"]) == set(new.speakers)
    run(sys.executable, "-c", LOADING, cwd=waiting)

    assert "Nothing is new" in run(*RETRAIN, cwd=waiting)
    assert rebuilt(run("dvc", "repro", cwd=waiting)) == set()
    assert champion(waiting) == 2

    assert "incoming/mid is left out" in run("edentts", "rollback", cwd=waiting)
    assert champion(waiting) == 1 and contents(waiting / "voice") == contents(built / "voice")
    assert "with a version 9" in run("edentts", "rollback", "--to", "9", cwd=waiting, succeeds=False)


def test_an_outage_a_kill_and_an_overlap_lose_nothing_and_a_bad_batch_is_refused_once(built, waiting, tmp_path):
    edit(waiting / "params.yaml", "steps_share: 0.25", "steps_share: 1.5")
    edit(waiting / "params.yaml", "max_wer: 1000", "max_wer: 25")
    recordings = contents(waiting / "incoming")
    dead = environment() | {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{free_port()}"}
    assert "does not answer" in run(*RETRAIN, cwd=waiting, env=dead, succeeds=False)

    logs = [tmp_path / "first", tmp_path / "second"]
    with background(*RETRAIN, cwd=waiting, log=logs[0]) as first:
        wait_for(lambda: "Learning from" in logs[0].read_text(), first)
        with background(*RETRAIN, cwd=waiting, log=logs[1]) as second:
            wait_for(lambda: "Waiting for another flow" in logs[1].read_text(), second)
            wait_for(lambda: any(waiting.glob("retraining/rounds/*/.edentts/checkpoints/*acoustic*.pt")), first)
            os.killpg(first.pid, signal.SIGKILL)
            assert second.wait() == 0
    assert "train_vocoder: up to date" in logs[1].read_text()
    (tags,) = outcomes(waiting)
    assert tags["outcome"] == "refused" and "mid is not intelligible" in tags["reason"]
    assert champion(waiting) == 1 and contents(waiting / "voice") == contents(built / "voice")
    assert contents(waiting / "incoming") == recordings
    assert "incoming/mid is left out until it changes" in run(*RETRAIN, cwd=waiting)


def test_a_disk_that_fills_at_any_write_leaves_a_whole_voice(built, workplace, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{workplace}/runs.db")
    stored, write = StoredVoice(built / "voice"), Path.write_bytes
    write_voice(new := workplace / "new", replace(stored.card, provenance={}), stored.parts() | {"weights": b"new"})
    stored.copy_to(voice := workplace / "voice")
    for room in itertools.count():
        writes = itertools.count()

        def filling(path, content, room=room, writes=writes):
            if next(writes) < room:
                return write(path, content)
            write(path, content[:3])
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(Path, "write_bytes", filling)
        try:
            with open_run("retrain") as record:
                crown(new, "mine", record)
            break
        except OSError:
            assert (StoredVoice(voice).card, StoredVoice(voice).parts()) == (stored.card, stored.parts())
    assert room > 3 and contents(voice) == contents(new)
    version, _ = Registry(record.store, "mine").fetch("champion", None, workplace)
    assert (int(version.version), version.tags["replaced"]) == (2, "1")


def test_a_batch_is_its_content_and_is_not_taken_while_it_changes(workplace):
    folder = make_corpus(Path("incoming/ann"), clips=3)
    batch = Batch.of(folder)
    os.utime(folder / "metadata.csv")
    (folder / ".DS_Store").write_text("litter")
    assert Batch.of(folder) == batch

    def arrive():
        for number in range(4):
            (folder / "wavs" / f"more{number}.wav").write_text("audio")
            time.sleep(0.1)

    threading.Thread(target=arrive).start()
    wait_until_settled(folder, 1.5, print)
    assert (folder / "wavs" / "more3.wav").exists()
    assert not batch.keep_copy() and not batch.copy.exists()
    assert (later := Batch.of(folder)).keep_copy()
    assert contents(later.copy / "ann" / "wavs") == contents(folder / "wavs")

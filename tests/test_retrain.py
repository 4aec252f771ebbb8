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


def champion(project):
    version = MlflowClient(f"sqlite:///{project}/mlflow.db").get_model_version_by_alias("my-project", "champion")
    assert version.tags["voice"] == voice_digest(project / "voice")
    return int(version.version)


def outcomes(project):
    runs = MlflowClient(f"sqlite:///{project}/mlflow.db").search_runs(["1"], "tags.flow = 'retrain'")
    return [each.data.tags for each in runs if "outcome" in each.data.tags and each.info.status == "FINISHED"]


def check_that_an_outage_a_kill_and_an_overlap_lose_nothing(project, tmp_path):
    dead = environment() | {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{free_port()}"}
    assert "does not answer" in run(*RETRAIN, cwd=project, env=dead, succeeds=False)

    logs = [tmp_path / "first", tmp_path / "second"]
    with background(*RETRAIN, cwd=project, log=logs[0]) as first:
        wait_for(lambda: "Learning from" in logs[0].read_text(), first)
        with background(*RETRAIN, cwd=project, log=logs[1]) as second:
            wait_for(lambda: "Waiting for another flow" in logs[1].read_text(), second)
            wait_for(lambda: any(project.glob("retraining/rounds/*/.edentts/checkpoints/*acoustic*.pt")), first)
            os.killpg(first.pid, signal.SIGKILL)
            assert second.wait() == 0
    assert "train_vocoder: up to date" in logs[1].read_text()


def check_that_the_batch_is_refused_once(built, project):
    (tags,) = outcomes(project)
    assert tags["outcome"] == "refused" and "mid is not intelligible" in tags["reason"]
    assert champion(project) == 1 and contents(project / "voice") == contents(built / "voice")
    assert "incoming/mid is left out until it changes" in run(*RETRAIN, cwd=project)


def check_that_a_schedule_promotes_it(built, project, log):
    params = project / "params.yaml"
    edit(params, "cron: 0 3 * * *", "cron: at three")
    assert "retrain.cron is 'at three'" in run("edentts", "schedule", cwd=project, succeeds=False)
    edit(params, "cron: at three", "cron: '* * * * * */10'")
    with background("edentts", "schedule", cwd=project, log=log) as schedule:
        wait_for(lambda: re.search("Promoted|is refused|error", log.read_text()), schedule)
        wait_for(lambda: len(outcomes(project)) == 2, schedule)
    assert "train_acoustic: up to date" in log.read_text()
    old, new = (StoredVoice(each / "voice").card for each in (built, project))
    assert new.speakers == [*old.speakers, "mid"] and new.symbols[: len(old.symbols)] == old.symbols
    assert champion(project) == 2
    (round_,) = (project / "retraining" / "rounds").iterdir()
    assert contents(round_ / "start") == contents(built / "voice")
    assert voice_digest(round_ / "start") in (round_ / "dvc.lock").read_text()
    assert set(json.loads((round_ / "metrics/evaluation.json").read_text())["speakers"]) == set(new.speakers)
    run(sys.executable, "-c", LOADING, cwd=project)


def check_that_a_build_keeps_it_and_one_command_rolls_back(built, project):
    assert "Nothing is new" in run(*RETRAIN, cwd=project)
    assert rebuilt(run("dvc", "repro", cwd=project)) == set()
    assert champion(project) == 2

    assert "incoming/mid is left out" in run("edentts", "rollback", cwd=project)
    assert champion(project) == 1 and contents(project / "voice") == contents(built / "voice")
    assert "with a version 9" in run("edentts", "rollback", "--to", "9", cwd=project, succeeds=False)


def test_a_batch_is_refused_then_promoted_under_a_wider_gate_and_rolled_back(built, project, tmp_path):
    """One story, so that its round is trained once."""
    recordings = contents(make_corpus(project / "incoming" / "mid", clips=14, hertz=140))
    edit(project / "params.yaml", "steps_share: 0.25", "steps_share: 1")
    edit(project / "params.yaml", "max_wer: 1000", "max_wer: 25")
    check_that_an_outage_a_kill_and_an_overlap_lose_nothing(project, tmp_path)
    check_that_the_batch_is_refused_once(built, project)

    edit(project / "params.yaml", "max_wer: 25", "max_wer: 1000")
    (refusal,) = (project / "retraining" / "refused").iterdir()
    refusal.unlink()
    check_that_a_schedule_promotes_it(built, project, tmp_path / "log")
    check_that_a_build_keeps_it_and_one_command_rolls_back(built, project)
    assert contents(project / "incoming" / "mid") == recordings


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

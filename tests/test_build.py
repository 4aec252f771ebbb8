"""Whole builds, through the real DVC and MLflow."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import soundfile
from builders import SENTENCES, contents, edit, environment, hum, rebuilt, run
from mlflow import MlflowClient

from edentts.stages import paths


def tracked(project):
    client = MlflowClient(f"sqlite:///{project}/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("edentts").experiment_id])
    return client, [each for each in runs if "mlflow.parentRunId" not in each.data.tags], runs


def test_one_parent_run_holds_the_whole_build(built):
    client, (parent,), runs = tracked(built)
    assert {each.info.status for each in runs} == {"FINISHED"}
    assert parent.data.tags["mlflow.source.git.commit"] == run("git", "rev-parse", "HEAD", cwd=built).strip()
    assert {"acoustic.training.steps", "fingerprint.corpus", "mel.hop"} <= parent.data.params.keys()
    assert {"voice.wer", "recordings.predicted_mos", "corpus.minutes"} <= parent.data.metrics.keys()
    logged = built / "mlruns" / parent.info.run_id / "artifacts"
    assert contents(logged / "voice").items() > contents(built / "voice").items()
    children = {each.data.tags["stage"]: each for each in runs if each is not parent}
    assert len(children) == 9
    assert all(parent.data.tags[f"run.{stage}"] == child.info.run_id for stage, child in children.items())
    acoustic = children["train_acoustic"]
    assert "data/features" in acoustic.data.params
    for folder in ("alignment", "mel", "samples"):
        assert len(client.list_artifacts(acoustic.info.run_id, folder)) == 2


def test_dvc_shows_metrics_and_plots(built, tmp_path):
    shown = json.loads(run("dvc", "metrics", "show", "--json", cwd=built))[""]["data"]["metrics/evaluation.json"][
        "data"
    ]
    for system in ("voice", "recordings"):
        assert shown[system]["wer"] > 50 and shown[system]["cer"] > 50
        assert 1 <= shown[system]["predicted_mos"] <= 5
    run("dvc", "plots", "show", "-o", tmp_path, cwd=built)
    assert "val_duration_loss" in (tmp_path / "index.html").read_text()
    assert str(built) not in (built / "dvc.lock").read_text()
    assert run("dvc", "config", "core.analytics", cwd=built).strip() == "false"


def test_a_second_build_does_nothing_and_keeps_a_voice_put_there_by_hand(built, project):
    os.utime(project / "low" / "wavs" / "clip0.wav")
    edit(project / "voice" / "voice.json", '"low"', '"renamed"')
    before = contents(project / "voice")
    assert rebuilt(run("dvc", "repro", cwd=project)) == set()
    assert contents(project / "voice") == before
    assert len(tracked(project)[1]) == 1
    shutil.rmtree(project / "voice")
    original = contents(built / "mlruns")
    assert rebuilt(run("dvc", "repro", cwd=project)) == set()
    assert contents(project / "voice") == contents(built / "voice")
    assert contents(built / "mlruns") == original


def test_babble_fails_with_a_cause_and_leaves_the_voice(project):
    # As if the voice were an earlier build's.
    edit(project / "voice" / "voice.json", '"low"', '"earlier"')
    (project / paths.PUBLISHED).write_text("another candidate")
    before = contents(project / "voice")
    edit(project / "params.yaml", "max_wer: null", "max_wer: 50")
    output = run("dvc", "repro", cwd=project, succeeds=False)
    assert "unintelligible" in output and "Likely cause: the recordings themselves" in output
    assert contents(project / "voice") == before
    latest, first = tracked(project)[1]
    assert latest.info.status == "FAILED"
    assert latest.data.tags["run.train_acoustic"] == first.data.tags["run.train_acoustic"]


def test_a_setting_makes_only_its_stages_stale(project):
    edit(project / "params.yaml", "steps: 50\n", "steps: 25\n")
    stale = json.loads(run("dvc", "status", "--json", cwd=project))
    assert stale.keys() - {"fingerprint", "publish"} == {"train_vocoder", "package"}


def test_a_transcript_or_a_recording_reruns_only_its_stages(project):
    edit(project / "low" / "metadata.csv", SENTENCES[0], SENTENCES[0].replace(" ", ", ", 1))
    assert rebuilt(run("dvc", "repro", "features", "train_vocoder", "normalize", cwd=project)) == {
        "download",
        "normalize",
    }
    soundfile.write(project / "low" / "wavs" / "clip1.wav", hum(90, 2), 22050)
    (project / "low" / "wavs" / "clip2.wav").write_text("not audio")
    soundfile.write(project / "low" / "wavs" / "clip3.wav", hum(90, 12), 22050)
    soundfile.write(project / "low" / "wavs" / "clip4.wav", hum(90, 0.5), 22050)
    output = run("dvc", "repro", "energy", cwd=project)
    assert rebuilt(output) == {"download", "normalize", "features", "energy"}
    assert "clip3.wav: too long" in output and "clip4.wav: too short" in output
    assert "clip2.wav: not readable as audio" in output


def test_a_mistyped_key_stops_the_build_at_once(project):
    edit(project / "params.yaml", "silence_db", "silence_dB")
    output = run("dvc", "repro", cwd=project, succeeds=False)
    assert "trim.silence_dB is not a setting" in output and rebuilt(output) == set()


def test_a_killed_build_resumes_to_the_same_weights_in_the_same_run(built, project):
    command = ["dvc", "repro", "--force", "--single-item", "train_acoustic"]
    with subprocess.Popen(command, cwd=project, env=environment(), start_new_session=True) as build:
        while not any(project.glob(".edentts/checkpoints/*.pt")):
            assert build.poll() is None
            time.sleep(0.02)
        os.killpg(build.pid, signal.SIGKILL)
    assert re.search(r"Resuming from step \d\d of 100", run(*command, cwd=project))
    client, parents, runs = tracked(project)
    (child,) = [each for each in runs if each.data.tags.get("mlflow.parentRunId") == parents[0].info.run_id]
    assert len(parents) == 2
    steps = [point.step for point in client.get_metric_history(child.info.run_id, "val_mel_loss")]
    assert sorted(steps) == list(range(25, 101, 25))
    assert contents(project / "trained") == contents(built / "trained")


def test_init_keeps_credentials_out_of_shared_files_and_never_overwrites(tmp_path):
    run("edentts", "init", ".", "--corpus", "http://me:hush@127.0.0.1/a.zip?token=hush", cwd=tmp_path)
    shared = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=tmp_path).split()
    assert "params.yaml" in shared and not any("hush" in (tmp_path / name).read_text() for name in shared)
    assert "exists" in run("edentts", "init", ".", cwd=tmp_path, succeeds=False)

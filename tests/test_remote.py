"""Sharing a project, through real MLflow and S3-compatible servers on loopback."""

import os
import signal

import requests
from builders import contents, edit, environment, rebuilt, run
from mlflow import MlflowClient
from services import background, free_port, serving, wait_for


def test_a_dead_mlflow_server_loses_nothing_and_a_later_build_completes_the_record(built, project, tmp_path):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    env = environment() | {"MLFLOW_TRACKING_URI": address.replace("//", "//me:hush@")}
    quiet = environment() | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_MODEL_CATALOG_URI": ""}
    server = ("mlflow", "server", "--backend-store-uri", "sqlite:///server.db", "--workers", "1")
    edit(project / "params.yaml", "steps: 100\n", "steps: 200\n")

    with (
        serving(*server, port=port, cwd=tmp_path, env=quiet) as first,
        background("dvc", "repro", cwd=project, log=tmp_path / "log", env=env) as build,
    ):
        wait_for(lambda: any(project.glob(".edentts/checkpoints/*.pt")), build)
        os.killpg(first.pid, signal.SIGKILL)
        assert build.wait() != 0
    during, after = (tmp_path / "log").read_text(), run("dvc", "repro", cwd=project, env=env, succeeds=False)
    for output in (during, after):
        assert f"the MLflow server at {address} does not answer" in output and "exited with 75" in output
        assert "Traceback" not in output and "hush" not in output
    assert contents(project / "voice") == contents(built / "voice")

    with serving(*server, port=port, cwd=tmp_path, env=quiet):
        output = run("dvc", "repro", cwd=project, env=env)
        assert "Resuming from step 200 of 200" in output and "hush" not in output
        assert rebuilt(output) == {"train_acoustic", "package", "review", "evaluate"}
        client = MlflowClient(address)
        runs = client.search_runs([client.get_experiment_by_name("edentts").experiment_id])
        assert {each.info.status for each in runs} == {"FINISHED"}
        by_stage = {each.data.tags.get("stage"): each.info.run_id for each in runs}
        assert len(by_stage) == len(runs)
        training = by_stage["train_acoustic"]
        steps = [point.step for point in client.get_metric_history(training, "val_mel_loss")]
        assert sorted(steps) == list(range(25, 201, 25))
        assert len(client.list_artifacts(training, "samples")) == 2
        client.download_artifacts(by_stage[None], "voice", str(tmp_path))
    (tmp_path / "voice" / "MLmodel").unlink()
    assert contents(tmp_path / "voice") == contents(project / "voice") != contents(built / "voice")


def test_a_second_clone_pulls_from_s3_rebuilds_nothing_and_has_the_voice(project, tmp_path):
    port, clone = free_port(), tmp_path / "clone"
    address = f"http://127.0.0.1:{port}"
    env = {name: value for name, value in environment().items() if not name.startswith("AWS_")} | {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with serving("moto_server", port=port, cwd=tmp_path, env=env):
        requests.put(f"{address}/voices").raise_for_status()
        run("dvc", "remote", "add", "--default", "storage", "s3://voices/mine", cwd=project)
        run("dvc", "remote", "modify", "storage", "endpointurl", address, cwd=project)
        run("dvc", "push", cwd=project, env=env)
        run("git", "add", "--all", cwd=project)
        run("git", "commit", "--message", "Build", cwd=project)
        run("git", "clone", project, clone, cwd=tmp_path)
        run("dvc", "pull", cwd=clone, env=env)
    assert rebuilt(run("dvc", "repro", cwd=clone)) == set()
    assert contents(clone / "voice") == contents(project / "voice")
    assert run("git", "status", "--porcelain", cwd=clone) == ""

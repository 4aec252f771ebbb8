"""Real processes on gloo."""

import ipaddress
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
import torch
from builders import ROOT, contents, edit, environment, run
from mlflow import MlflowClient
from toy_language import gradients

CASES = [("fast", 9, 10**4), ("paper", 7, 100), ("paper", 1, 100)]
RANK = f"""
import pathlib, sys, torch, toy_language
rank, store, folder = int(sys.argv[1]), *map(pathlib.Path, sys.argv[2:])
torch.distributed.init_process_group("gloo", (folder / "meeting").as_uri(), world_size=2, rank=rank)
torch.save([toy_language.gradients(store, *case) for case in {CASES}], folder / f"{{rank}}.pt")
"""


def test_two_processes_get_one_processs_gradients(toy_store, tmp_path):
    env = environment() | {"GLOO_SOCKET_IFNAME": "lo"}
    commands = [[sys.executable, "-c", RANK, rank, toy_store, tmp_path] for rank in "01"]
    ranks = [subprocess.Popen(command, cwd=ROOT / "tests", env=env) for command in commands]
    assert [rank.wait() for rank in ranks] == [0, 0]
    alone = [gradients(toy_store, preset, clips, 10**4) for preset, clips, _ in CASES]
    for rank in "01":
        torch.testing.assert_close(torch.load(tmp_path / f"{rank}.pt"), alone, atol=1e-4, rtol=1e-3)


def test_a_killed_rank_resumes_to_what_two_machines_get_and_one_rank_writes(project, tmp_path):
    edit(project / "params.yaml", "processes: 1", "processes: 2")
    env = environment() | {"OMP_NUM_THREADS": "1"}
    with (tmp_path / "log").open("w") as log:
        build = psutil.Popen(["dvc", "repro", "train_acoustic"], cwd=project, env=env, stdout=log, stderr=log)
        while not any(project.glob(".edentts/checkpoints/*.pt")):
            assert build.poll() is None, (tmp_path / "log").read_text()
            time.sleep(0.01)
        family = build.children(recursive=True)
        (second,) = [process for process in family if process.environ().get("RANK") == "1"]
        addresses = {each.laddr.ip for process in family for each in process.net_connections()}
        second.kill()
        assert build.wait() == 0
    assert addresses and all(ipaddress.ip_address(address).is_loopback for address in addresses)
    assert "Resuming from step" in (tmp_path / "log").read_text()
    client = MlflowClient(f"sqlite:///{project}/mlflow.db")
    (tracked,) = client.search_runs(["1"], "tags.hardware LIKE '%2 processes'")
    assert [point.step for point in client.get_metric_history(tracked.info.run_id, "val_mel_loss")] == [25, 50, 75, 100]
    resumed = (project / "trained" / "acoustic.safetensors").read_bytes()

    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    edit(project / "params.yaml", "processes: 2", "processes: 1")
    edit(project / "params.yaml", "machines: 1", "machines: 2")
    edit(project / "params.yaml", "first_machine: null", f"first_machine: {address}")
    other = tmp_path / "second machine"
    run("cp", "-r", project, other, cwd=tmp_path)
    before, env = contents(other / "trained") | contents(other / "mlruns"), env | {"GLOO_SOCKET_IFNAME": "lo"}
    stage = [sys.executable, "-m", "edentts.stages.train_acoustic"]
    helper = subprocess.Popen(stage, cwd=other, env=env | {"EDENTTS_MACHINE": "1"})
    try:
        assert "Resuming" not in run("dvc", "repro", "train_acoustic", cwd=project, env=env)
        assert helper.wait() == 0
    finally:
        with suppress(ProcessLookupError):
            helper.kill()
    assert (project / "trained" / "acoustic.safetensors").read_bytes() == resumed
    assert contents(other / "trained") | contents(other / "mlruns") == before
    assert len(list(other.glob(".edentts/checkpoints/*.pt"))) == 1  # the one that it was copied with


@pytest.mark.parametrize("address", ["null", "host", "host:0"])
def test_several_machines_need_an_address(workplace, address):
    text = (ROOT / "params.yaml").read_text().replace("machines: 1", "machines: 2")
    (workplace / "params.yaml").write_text(text.replace("first_machine: null", f"first_machine: {address}"))
    output = run(sys.executable, "-m", "edentts.stages.fingerprint", cwd=workplace, succeeds=False)
    assert "first_machine must be HOST:PORT" in output

"""`edentts flow train` with no server set up, through the real Prefect and DVC."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from builders import edit, environment, run
from mlflow import MlflowClient
from services import ENDLESS_WORK, background, endless_processes, free_port, has_ended, make_toy, wait_for

from edentts.model.errors import InputError
from edentts.stages.corpus.fetch import fetch
from edentts.stages.exits import BAD_INPUT, TRANSIENT, plain_errors

TRAIN = ("edentts", "flow", "train")
FLAKY_WORK = """
import pathlib, time, tqdm
from edentts.model.errors import require
from edentts.stages.exits import plain_errors
with open("attempts", "a") as file:
    file.write("x")
for _ in tqdm.trange(200, mininterval=0):
    pass
with plain_errors():
    if pathlib.Path("attempts").read_text() == "x":
        raise ConnectionResetError("the line dropped")
    require(False, "a.csv:3: no text; add it")
"""


def recorded(project, query):
    with closing(sqlite3.connect(project / ".edentts" / "prefect" / "prefect.db")) as database:
        return database.execute(query).fetchall()


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return make_toy(tmp_path_factory.mktemp("toy"))


def test_a_dropped_connection_is_retried_and_bad_input_is_not(toy, tmp_path):
    (toy / "work.py").write_text(FLAKY_WORK)
    lines = run(*TRAIN, cwd=toy, succeeds=False, env=environment() | {"HOME": str(tmp_path)}).splitlines()
    assert (toy / "attempts").read_text() == "xx"
    assert lines[0].startswith("prepare: ")
    assert [line for line in lines[1:] if "/200" not in line] == [
        "work: the line dropped; trying again",
        "error: work: a.csv:3: no text; add it",
    ]
    assert len(lines) < 8
    assert not (tmp_path / ".prefect").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_stopping_the_flow_stops_every_process_of_the_build(toy, tmp_path, number):
    (toy / "work.py").write_text(ENDLESS_WORK)
    with background(*TRAIN, cwd=toy, log=tmp_path / "log") as flow:
        processes = endless_processes(toy, flow)
        sockets = [each for each in psutil.Process(flow.pid).net_connections() if each.status == psutil.CONN_LISTEN]
        assert [each.laddr.ip for each in sockets] == ["127.0.0.1"]
        os.killpg(flow.pid, number)
        assert flow.wait() != 0
    if number != signal.SIGKILL:
        assert all(map(has_ended, processes))
        assert recorded(toy, "SELECT state_name FROM flow_run ORDER BY created")[-1] == ("Crashed",)
    wait_for(lambda: all(map(has_ended, processes)))
    assert "Traceback" not in (tmp_path / "log").read_text()


STUCK_ON_THE_WAY_OUT = """
import pathlib, signal, threading
from edentts.pipelines.flows import session
session.STOP_SECONDS = 0.5
with session.Session(pathlib.Path.cwd()).connected():
    threading.Thread(target=threading.Event().wait).start()
    signal.raise_signal(signal.SIGTERM)
"""


def test_a_stopped_flow_ends_even_if_a_thread_never_does(toy):
    command = [sys.executable, "-c", STUCK_ON_THE_WAY_OUT]
    assert subprocess.run(command, cwd=toy, env=environment(), capture_output=True, timeout=120).returncode == 130


def test_a_second_flow_waits_for_the_first(toy, tmp_path):
    (toy / "work.py").write_text(
        "import os, time\nos.mkdir('busy')\nwhile not os.path.exists('go'): time.sleep(0.05)\nos.rmdir('busy')"
    )
    logs = [tmp_path / "first", tmp_path / "second"]
    with background(*TRAIN, cwd=toy, log=logs[0]) as first, background(*TRAIN, cwd=toy, log=logs[1]) as second:
        wait_for(lambda: any("Waiting for another flow" in log.read_text() for log in logs), first)
        (toy / "go").touch()
        assert first.wait() == second.wait() == 0
    assert not any("trying again" in log.read_text() for log in logs)


def test_killed_training_resumes_and_each_stage_is_a_task(project, tmp_path):
    edit(project / "params.yaml", "steps: 100\n", "steps: 200\n")
    scripts = Path(sys.executable).parent
    env = environment() | {"PATH": str(Path(shutil.which("git")).parent)}
    with background(
        scripts / "edentts", *TRAIN[1:], "train_acoustic", cwd=project, log=tmp_path / "log", env=env
    ) as flow:
        wait_for(lambda: any(project.glob(".edentts/checkpoints/*.pt")), flow)
        for child in psutil.Process(flow.pid).children(recursive=True):
            if child.cmdline()[-1] == "edentts.stages.train_acoustic":
                child.kill()
        assert flow.wait() == 0
    tasks = recorded(project, "SELECT name, state_name, run_count FROM task_run ORDER BY start_time")
    assert tasks[0] == ("fingerprint", "Completed", 1) and tasks[-1] == ("train_acoustic", "Completed", 2)
    assert ("features", "UpToDate", 1) in tasks and "evaluate" not in [name for name, *_ in tasks]
    of_training = "WHERE task_run_id = (SELECT id FROM task_run WHERE name = 'train_acoustic')"
    assert "Resuming from step" in str(recorded(project, f"SELECT message FROM log {of_training}"))
    ((link,),) = recorded(project, f"SELECT DISTINCT data FROM artifact {of_training}")
    linked = MlflowClient(f"sqlite:///{project}/mlflow.db").get_run(link.rpartition("/")[2][:32])
    assert (linked.info.status, linked.data.params["acoustic.training.steps"]) == ("FINISHED", "200")


def test_exit_codes_tell_a_lost_connection_from_bad_input(tmp_path):
    with pytest.raises(SystemExit) as refused, plain_errors():
        fetch(f"http://127.0.0.1:{free_port()}/a.zip", tmp_path / "a.zip", None)
    with pytest.raises(SystemExit) as mistaken, plain_errors():
        raise InputError("mistaken")
    assert (refused.value.code, mistaken.value.code) == (TRANSIENT, BAD_INPUT)

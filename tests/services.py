"""Real servers on loopback, and a toy graph whose one stage does what a test tells it to."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
from builders import environment, run

PATIENCE_SECONDS = 600

TOY_GRAPH = """
stages:
  work: {cmd: python work.py, deps: [ready], always_changed: true}
  prepare: {cmd: echo yes > ready, outs: [ready]}
"""
# Its child leaves the process group, as torchrun's do, and will not stop when asked to.
ENDLESS_WORK = """
import os, subprocess, time
child = subprocess.Popen(["sh", "-c", "trap '' INT TERM; touch started; exec sleep 900"], start_new_session=True)
open("pids", "w").write(f"{os.getppid()} {os.getpid()} {child.pid}")
time.sleep(900)
"""


def make_toy(folder):
    run("dvc", "init", "--no-scm", cwd=folder)
    (folder / "dvc.yaml").write_text(TOY_GRAPH)
    (folder / "params.yaml").touch()
    return folder


def endless_processes(toy, process):
    """Waits for `ENDLESS_WORK` to be under way."""
    wait_for(lambda: (toy / "started").exists() and (toy / "pids").exists() and (toy / "pids").read_text(), process)
    found = [psutil.Process(int(pid)) for pid in (toy / "pids").read_text().split()]
    for name in ("started", "pids"):
        (toy / name).unlink()
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_for(condition, process=None):
    for _ in range(PATIENCE_SECONDS * 20):
        if result := condition():
            return result
        assert process is None or process.poll() is None, f"{process.args} ended early"
        time.sleep(0.05)
    raise TimeoutError


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def background(*command, cwd, log, env=None):
    with log.open("w") as output:
        words = [str(word) for word in command]
        process = subprocess.Popen(
            words, cwd=cwd, env=env or environment(), stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        print(log.read_text())  # shown if the test fails


@contextmanager
def serving(*command, port, cwd, env=None):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    options = ("--host", "127.0.0.1", "--port", port)
    with background(*command, *options, cwd=cwd, log=cwd / f"{port}.log", env=env) as process:
        wait_for(answers, process)
        yield process

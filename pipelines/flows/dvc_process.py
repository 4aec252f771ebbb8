"""DVC in a process of its own, which is asked for one stage at a time, so that it starts only once.

Requests are lines of JSON on standard input. The stages' output, and after it each answer, go to standard output.
When standard input closes, even because the flow was killed, the build stops.
"""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from edentts.stages.exits import BAD_INPUT, TRANSIENT

# Every process of a build inherits it. It finds those that left the process group or lost their parent.
MARK = "EDENTTS_BUILD"
GRACE_SECONDS = 5


def _marked(mark: str) -> list[psutil.Process]:
    found = [each for each in psutil.process_iter(["environ"]) if (each.info["environ"] or {}).get(MARK) == mark]
    return [each for each in found if each.pid != os.getpid()]


def _stop(mark: str) -> None:
    """As Ctrl-C would, so that a stage closes its MLflow run; then by force."""
    for number in (signal.SIGINT, signal.SIGKILL):
        for process in (processes := _marked(mark)):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        psutil.wait_procs(processes, GRACE_SECONDS)


class DvcProcess:
    def __init__(self, project: Path) -> None:
        self._project, self._mark = project, uuid.uuid4().hex
        self._process: subprocess.Popen[str] | None = None

    def _start(self) -> subprocess.Popen[str]:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
        return subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=self._project,
            env=os.environ | {MARK: self._mark, "PATH": path, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        )

    def ask(self, request: dict[str, Any], show: Callable[[str], None]) -> dict[str, Any]:
        """The answer has `result`; or `code`, a stage's exit code, and `problem`. A failure ends the process."""
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        answer = {"code": TRANSIENT, "problem": "DVC was stopped"}
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=process.stdin, flush=True)
        for line in process.stdout:
            if line.startswith(self._mark):
                answer = json.loads(line.removeprefix(self._mark))
                break
            show(line.rstrip())
        if "result" not in answer:
            self.close()
        return answer

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=GRACE_SECONDS)
            _stop(self._mark)
            process.wait()


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    from dvc.exceptions import DvcException
    from dvc.lock import LockError
    from dvc.repo import Repo
    from dvc.repo.reproduce import collect_stages, get_active_graph, plan_repro
    from dvc.stage.exceptions import StageCmdFailedError

    try:
        with Repo() as repo:
            if "plan" in request:
                stages = collect_stages(repo, request["plan"] or ["dvc.yaml"])
                return {"result": [each.addressing for each in plan_repro(get_active_graph(repo.index.graph), stages)]}
            return {"result": bool(repo.reproduce(request["run"], single_item=True, force=request["force"]))}
    except DvcException as error:
        cause = error.__cause__ or error
        if isinstance(cause, LockError):
            return {"code": TRANSIENT, "problem": "another DVC command is at work in this project; let it finish"}
        if isinstance(cause, StageCmdFailedError):
            code = int(str(cause).split()[-1])  # DVC keeps it only in its message
            return {"code": code, "problem": f"killed by signal {-code}" if code < 0 else f"exit code {code}"}
        causes = dict.fromkeys([str(error), str(cause)])
        return {"code": BAD_INPUT, "problem": " ".join(": ".join(causes).split())}


def _serve() -> None:
    import logging

    import dvc.logger

    dvc.logger.setup(logging.WARNING, log_colors=False)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` has it ignored, and stages inherit that
    mark = os.environ[MARK]
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    lines = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # no stage may take a request

    def listen() -> None:
        for line in lines:
            requests.put(line)
        # DVC is left to unwind by itself, since a kill can corrupt its lock files.
        while True:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            _stop(mark)
            threading.main_thread().join(GRACE_SECONDS)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        while True:
            print(f"\n{mark}{json.dumps(_answer(json.loads(requests.get())))}")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _stop(mark)


if __name__ == "__main__":
    _serve()

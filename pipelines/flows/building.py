"""Runs DVC targets with a Prefect task for each stage. DVC alone says their order, and what is stale."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from prefect import get_run_logger, task
from prefect.artifacts import create_link_artifact
from prefect.cache_policies import NO_CACHE
from prefect.runtime import task_run
from prefect.states import Completed, State

from edentts.model.errors import InputError
from edentts.pipelines.flows.dvc_process import DvcProcess
from edentts.stages import paths
from edentts.stages.exits import BAD_INPUT, ERROR_PREFIX, LINK_PREFIX, TransientError

LOCK = paths.STATE / "flow.lock"
RETRY_SECONDS = [1.0, 10.0, 30.0]
PROGRESS_SECONDS = 30
PROGRESS = re.compile(r"\[[\d:]+(<[\d:?]+)?, .*\]$")  # how every tqdm bar ends


@contextmanager
def exclusive(project: Path) -> Iterator[None]:
    """Waits for other flows to leave the project alone. A flow may nest it."""
    lock = FileLock(project.resolve() / LOCK, is_singleton=True)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        get_run_logger().info("Waiting for another flow in this project to finish")
        held = lock.acquire(poll_interval=0.5)
    with held:
        yield


class _StageLog:
    """Passes on a stage's lines, with its progress bars thinned and its error kept for the task's state."""

    def __init__(self, stage: str) -> None:
        self.error: list[str] = []
        self._stage, self._logger, self._progress_at = stage, get_run_logger(), time.monotonic()

    def __call__(self, line: str) -> None:
        if not line:
            return
        if self.error or line.startswith(ERROR_PREFIX):
            self.error.append(line.removeprefix(ERROR_PREFIX))
            return
        if PROGRESS.search(line):
            if time.monotonic() - self._progress_at < PROGRESS_SECONDS:
                return
            self._progress_at = time.monotonic()
        if line.startswith(LINK_PREFIX):
            create_link_artifact(line.removeprefix(LINK_PREFIX), f"{self._stage} in MLflow")
        self._logger.info("  %s", line)


def _ask(dvc: DvcProcess, name: str, request: dict[str, Any]) -> Any:
    log = _StageLog(name)
    answer = dvc.ask(request, log)
    if "result" in answer:
        return answer["result"]
    failure = InputError if answer["code"] == BAD_INPUT else TransientError
    raise failure(f"{name}: " + ("\n".join(log.error) or answer["problem"]))


def _is_worth_retrying(_task: Any, _run: Any, state: State[Any]) -> bool:
    return isinstance(state.data, TransientError)


@task(cache_policy=NO_CACHE, retries=len(RETRY_SECONDS), retry_delay_seconds=RETRY_SECONDS)
def _stage(dvc: DvcProcess, name: str, force: bool) -> State[Any]:
    logger, began = get_run_logger(), time.monotonic()
    try:
        changed = _ask(dvc, name, {"run": name, "force": force})
    except TransientError as error:
        if task_run.run_count <= len(RETRY_SECONDS):
            logger.warning("%s; trying again", error)
        raise
    logger.info("%s: %s", name, f"done in {time.monotonic() - began:.1f} s" if changed else "up to date")
    return Completed(name="Completed" if changed else "UpToDate", data=changed)


def reproduce(project: Path, targets: Sequence[str] = (), force: bool = False) -> list[str]:
    """`dvc repro TARGETS` in `project`, from inside a flow. Returns the stages that were not up to date."""
    with exclusive(project), closing(DvcProcess(project)) as dvc:
        stages = _ask(dvc, "dvc.yaml", {"plan": list(targets)})
        return [
            name
            for name in stages
            if _stage.with_options(name=name, task_run_name=name, retry_condition_fn=_is_worth_retrying)(
                dvc, name, force
            )
        ]

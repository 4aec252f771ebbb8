"""Where runs are kept: in the project, or on the server at MLFLOW_TRACKING_URI."""

import logging
import os
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from typing import Any

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from requests import RequestException

from edentts.model.errors import InputError
from edentts.model.files import replacing
from edentts.stages import paths
from edentts.stages.corpus.urls import public_form
from edentts.stages.exits import TransientError

EXPERIMENT = "edentts"
LOCAL_STORE = f"sqlite:///{paths.MLFLOW_DATABASE}"
# Without it, MLflow opens the experiment on its page for language-model traces.
EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}

ADDRESSES = (("runs", "artifact_uri"), ("model_versions", "source"), ("model_versions", "storage_location"))
LOCAL_UI = "http://127.0.0.1:5000"
FAULTS = (MlflowException, RequestException)

logging.getLogger("mlflow").setLevel(logging.WARNING)
logging.getLogger("urllib3").setLevel(logging.ERROR)  # it announces each retry
# By default MLflow tries a dead server for four minutes a call, and a silent one for twenty.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "20")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
# It would print the address with its password.
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")


def server_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def prepare_local_store() -> str:
    """Returns the experiment's id."""
    artifacts = paths.MLFLOW_ARTIFACTS.resolve().as_uri()
    if not paths.MLFLOW_DATABASE.exists():
        # MLflow cannot open a database whose tables it was killed while making.
        with replacing(paths.MLFLOW_DATABASE) as scratch:
            MlflowClient(f"sqlite:///{scratch}").create_experiment(EXPERIMENT, artifacts, EXPERIMENT_TAGS)
    # MLflow stores absolute paths, so a moved or copied project would read and write its old folder.
    with closing(sqlite3.connect(paths.MLFLOW_DATABASE, timeout=60)) as database, database:
        query = "SELECT artifact_location FROM experiments WHERE name = ? AND artifact_location != ?"
        for (old,) in database.execute(query, (EXPERIMENT, artifacts)).fetchall():
            database.execute("UPDATE experiments SET artifact_location = ? WHERE name = ?", (artifacts, EXPERIMENT))
            for table, column in ADDRESSES:
                database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, artifacts))
        found = database.execute("SELECT experiment_id FROM experiments WHERE name = ?", (EXPERIMENT,)).fetchone()
    return str(found[0] if found else 0)


def is_outage(error: BaseException) -> bool:
    """The server gave no answer, or said that the fault is its own."""
    if isinstance(error, MlflowException):
        status = error.get_http_status_code()
    elif isinstance(error, RequestException):
        status = 500 if error.response is None else error.response.status_code
    else:
        return False
    return server_uri() is not None and (status >= 500 or status == 429)


class Store:
    def __init__(self) -> None:
        if not server_uri():
            prepare_local_store()
        self.client = MlflowClient(server_uri() or LOCAL_STORE)
        found = self.client.get_experiment_by_name(EXPERIMENT)
        if found and found.lifecycle_stage == "deleted":
            self.client.restore_experiment(found.experiment_id)
        self.experiment = (
            found.experiment_id if found else self.client.create_experiment(EXPERIMENT, tags=EXPERIMENT_TAGS)
        )

    def search(self, tags: dict[str, str]) -> list[Any]:
        query = " and ".join(f"tags.`{name}` = '{value}'" for name, value in tags.items())
        return list(self.client.search_runs([self.experiment], query))

    def create(self, name: str, tags: dict[str, str]) -> str:
        return self.client.create_run(self.experiment, tags=_source_tags() | tags, run_name=name).info.run_id

    def page(self, run_id: str) -> str:
        return f"#/experiments/{self.experiment}/runs/{run_id}"

    def url(self, run_id: str) -> str:
        server = server_uri() or ""
        site = public_form(server).rstrip("/") if server.startswith(("http://", "https://")) else LOCAL_UI
        return f"{site}/{self.page(run_id)}"


def _source_tags() -> dict[str, str]:
    commit = subprocess.run(["git", "rev-parse", "--verify", "HEAD"], capture_output=True, text=True).stdout.strip()
    tags = {"mlflow.source.name": "dvc.yaml", "mlflow.source.type": "LOCAL", "edentts": version("edentts")}
    return tags | ({"mlflow.source.git.commit": commit} if commit else {})


@contextmanager
def open_store() -> Iterator[Store]:
    """MLflow's own messages are not passed on, because they hold the address with its password."""
    try:
        yield Store()
    except FAULTS as error:
        if is_outage(error):
            raise TransientError(
                f"the MLflow server at {public_form(server_uri() or '')} does not answer; run this again when it does, "
                "or unset MLFLOW_TRACKING_URI. Training goes on from where it is"
            ) from None
        remedy = "check MLFLOW_TRACKING_URI, or unset it" if server_uri() else f"move {paths.MLFLOW_DATABASE} aside"
        cause = getattr(error, "error_code", type(error).__name__)
        raise InputError(f"cannot record in MLflow ({cause}); {remedy}") from None

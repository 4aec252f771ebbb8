"""The one module that talks to MLflow. A build is a parent run, with a child run for each stage that it ran."""

import json
import logging
import os
import sqlite3
import subprocess
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Metric, Param
from mlflow.exceptions import MlflowException

from edentts.model.audio.waveform import Audio
from edentts.model.errors import InputError
from edentts.model.files import replacing
from edentts.stages import paths
from edentts.stages.digests import value_digest
from edentts.stages.graph import stage_inputs, stage_names
from edentts.stages.params import Params

EXPERIMENT = "edentts"
LOCAL_STORE = f"sqlite:///{paths.MLFLOW_DATABASE}"
# Without it, MLflow opens the experiment on its page for language-model traces.
EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}

logging.getLogger("mlflow").setLevel(logging.WARNING)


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
            database.execute("UPDATE runs SET artifact_uri = replace(artifact_uri, ?, ?)", (old, artifacts))
        found = database.execute("SELECT experiment_id FROM experiments WHERE name = ?", (EXPERIMENT,)).fetchone()
    return str(found[0] if found else 0)


def _flatten(values: Mapping[str, Any]) -> dict[str, Any]:
    return pd.json_normalize(json.loads(json.dumps(values))).iloc[0].to_dict() if values else {}


class Run:
    def __init__(self, client: MlflowClient, run_id: str) -> None:
        self._client, self.id = client, run_id

    def log_params(self, values: Mapping[str, Any]) -> None:
        self._client.log_batch(self.id, params=[Param(name, str(value)) for name, value in _flatten(values).items()])

    def log_metrics(self, values: Mapping[str, Any], step: int = 0) -> None:
        now = int(time.time() * 1000)
        self._client.log_batch(self.id, [Metric(name, value, now, step) for name, value in _flatten(values).items()])

    def logged_steps(self, metric: str) -> set[int]:
        return {point.step for point in self._client.get_metric_history(self.id, metric)}

    def set_tag(self, name: str, value: str) -> None:
        self._client.set_tag(self.id, name, value)

    def log_path(self, path: Path, folder: str | None = None) -> None:
        (self._client.log_artifacts if path.is_dir() else self._client.log_artifact)(self.id, str(path), folder)

    def log_text(self, text: str, name: str) -> None:
        self._client.log_text(self.id, text, name)

    def log_figure(self, figure: Any, name: str) -> None:
        self._client.log_figure(self.id, figure, name)

    def log_speech(self, audio: Audio, name: str) -> None:
        with TemporaryDirectory() as folder:
            audio.save(Path(folder, name))
            self.log_path(Path(folder))

    @contextmanager
    def running(self) -> Iterator[None]:
        self._client.update_run(self.id, "RUNNING")
        try:
            yield
        except BaseException as error:
            self._client.set_terminated(self.id, "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED")
            raise


class Build(Run):
    """Stays open across stages, kills and restarts, until it is finished or its settings, data or code change."""

    def __init__(self, client: MlflowClient, params: Params) -> None:
        self._client = client
        experiment = client.get_experiment_by_name(EXPERIMENT)
        if experiment and experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
        self._experiment = (
            experiment.experiment_id if experiment else client.create_experiment(EXPERIMENT, tags=EXPERIMENT_TAGS)
        )
        settings = {name: value for name, value in asdict(params).items() if name != "presets"} | asdict(params.chosen)
        settings["fingerprint"] = json.loads(paths.FINGERPRINTS.read_bytes())
        self._name = self._resume_or_begin(value_digest(settings))
        super().__init__(client, self._find_or_create(f"{params.preset}-{self._name}", {"build": self._name}))
        self.log_params(settings)

    def _resume_or_begin(self, key: str) -> str:
        if paths.OPEN_BUILD.exists():
            previous = json.loads(paths.OPEN_BUILD.read_bytes())
            if previous["key"] == key:
                return previous["name"]
            for run in self._search({"build": previous["name"]}) + self._search({"stage_of": previous["name"]}):
                if run.info.status == "RUNNING":
                    self._client.set_terminated(run.info.run_id, "KILLED")
        name = uuid.uuid4().hex[:8]
        with replacing(paths.OPEN_BUILD) as scratch:
            scratch.write_text(json.dumps({"key": key, "name": name}), encoding="utf-8")
        return name

    def _search(self, tags: dict[str, str]) -> list[Any]:
        query = " and ".join(f"tags.`{name}` = '{value}'" for name, value in tags.items())
        return list(self._client.search_runs([self._experiment], query))

    def _find_or_create(self, name: str, tags: dict[str, str]) -> str:
        found = self._search(tags)
        run = (
            found[0] if found else self._client.create_run(self._experiment, tags=tags | _source_tags(), run_name=name)
        )
        return run.info.run_id

    @contextmanager
    def stage(self, name: str) -> Iterator[Run]:
        inputs = stage_inputs(name)
        tags = {"mlflow.parentRunId": self.id, "stage_of": self._name, "stage": name, "inputs": value_digest(inputs)}
        run = Run(self._client, self._find_or_create(name, tags))
        with run.running():
            run.log_params(inputs)
            yield run
        self._client.set_terminated(run.id)

    def link_stages(self) -> None:
        """Points at the run that made each stage's result, which is an earlier build's where DVC reused it."""
        links = []
        for stage in stage_names():
            runs = self._search({"stage": stage, "inputs": value_digest(stage_inputs(stage))})
            for run in [run for run in runs if run.info.status == "FINISHED"][:1]:
                self.set_tag(f"run.{stage}", run.info.run_id)
                links.append(f"[{stage}](#/experiments/{self._experiment}/runs/{run.info.run_id})")
        self.set_tag("mlflow.note.content", "Stages: " + ", ".join(links))

    def finish(self) -> None:
        self._client.set_terminated(self.id)
        paths.OPEN_BUILD.unlink()


def _source_tags() -> dict[str, str]:
    commit = subprocess.run(["git", "rev-parse", "--verify", "HEAD"], capture_output=True, text=True).stdout.strip()
    tags = {"mlflow.source.name": "dvc.yaml", "mlflow.source.type": "LOCAL", "edentts": version("edentts")}
    return tags | ({"mlflow.source.git.commit": commit} if commit else {})


@contextmanager
def open_build(params: Params) -> Iterator[Build]:
    if not server_uri():
        prepare_local_store()
    try:
        build = Build(MlflowClient(server_uri() or LOCAL_STORE), params)
    except MlflowException as error:
        remedy = "check MLFLOW_TRACKING_URI, or unset it" if server_uri() else f"move {paths.MLFLOW_DATABASE} aside"
        raise InputError(f"cannot start a run in MLflow ({error.error_code}); {remedy}") from error
    with build.running():
        yield build

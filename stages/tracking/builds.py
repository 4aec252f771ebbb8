"""A build is a parent run, with a child run for each stage that it ran."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from edentts.model.files import replacing
from edentts.stages import paths
from edentts.stages.digests import value_digest
from edentts.stages.graph import stage_inputs, stage_names
from edentts.stages.params import Params
from edentts.stages.tracking.runs import Run
from edentts.stages.tracking.store import Store, open_store

NOT_THE_VOICES = ("presets", "retrain", "commands")


class Build(Run):
    """Stays open across stages, kills and restarts, until it is finished or its settings, data or code change."""

    def __init__(self, store: Store, params: Params) -> None:
        self.store = store
        settings = {name: value for name, value in asdict(params).items() if name not in NOT_THE_VOICES}
        settings |= asdict(params.chosen)
        settings["fingerprint"] = json.loads(paths.FINGERPRINTS.read_bytes())
        self._name = self._resume_or_begin(value_digest(settings))
        super().__init__(store, self._find_or_create(f"{params.preset}-{self._name}", {"build": self._name}))
        self.log_params(settings)

    def _resume_or_begin(self, key: str) -> str:
        if paths.OPEN_BUILD.exists():
            previous = json.loads(paths.OPEN_BUILD.read_bytes())
            if previous["key"] == key:
                return previous["name"]
            for run in self.store.search({"build": previous["name"]}) + self.store.search(
                {"stage_of": previous["name"]}
            ):
                if run.info.status == "RUNNING":
                    self.store.client.set_terminated(run.info.run_id, "KILLED")
        name = uuid.uuid4().hex[:8]
        with replacing(paths.OPEN_BUILD) as scratch:
            scratch.write_text(json.dumps({"key": key, "name": name}), encoding="utf-8")
        return name

    def _find_or_create(self, name: str, tags: dict[str, str]) -> str:
        found = self.store.search(tags)
        return found[0].info.run_id if found else self.store.create(name, tags)

    @contextmanager
    def stage(self, name: str) -> Iterator[Run]:
        inputs = stage_inputs(name)
        tags = {"mlflow.parentRunId": self.id, "stage_of": self._name, "stage": name, "inputs": value_digest(inputs)}
        with _recording(Run(self.store, self._find_or_create(name, tags)), inputs) as run:
            yield run

    def link_stages(self) -> None:
        """Points at the run that made each stage's result, which is an earlier build's where DVC reused it."""
        links = []
        for stage in stage_names():
            runs = self.store.search({"stage": stage, "inputs": value_digest(stage_inputs(stage))})
            for run in [run for run in runs if run.info.status == "FINISHED"][:1]:
                self.set_tag(f"run.{stage}", run.info.run_id)
                links.append(f"[{stage}]({self.store.page(run.info.run_id)})")
        self.set_tag("mlflow.note.content", "Stages: " + ", ".join(links))

    def finish(self) -> None:
        super().finish()
        self.announce()
        paths.OPEN_BUILD.unlink()


@contextmanager
def open_build(params: Params) -> Iterator[Build]:
    with open_store() as store:
        build = Build(store, params)
        with build.running():
            yield build


@contextmanager
def open_lone_stage(name: str) -> Iterator[Run]:
    """A run with no parent. An attempt that did not finish goes on in it."""
    inputs = stage_inputs(name)
    tags = {"stage": name, "inputs": value_digest(inputs)}
    with open_store() as store:
        unfinished = [run.info.run_id for run in store.search(tags) if run.info.status != "FINISHED"]
        with _recording(Run(store, unfinished[0] if unfinished else store.create(name, tags)), inputs) as run:
            yield run


@contextmanager
def _recording(run: Run, inputs: dict[str, Any]) -> Iterator[Run]:
    with run.running():
        run.announce()
        run.log_params(inputs)
        yield run
        run.finish()

"""Voices in the MLflow model registry."""

import re
from pathlib import Path
from platform import python_version
from typing import Any

from mlflow.exceptions import MlflowException
from mlflow.models import Model

from edentts.model.errors import InputError, require
from edentts.model.voice_folder import CARD, StoredVoice, voice_digest
from edentts.stages import paths
from edentts.stages.params import NAME_CHARACTERS
from edentts.stages.tracking.runs import Run
from edentts.stages.tracking.store import Store, is_outage, open_store, server_uri

CHAMPION = "champion"
ADDRESS = re.compile(rf"models:/([{NAME_CHARACTERS}]+)(?:@([\w-]+)|/(\d{{1,9}}))")
# A loader module, so that nothing is pickled.
FLAVORS = {"python_function": {"loader_module": "edentts.stages.tracking.pyfunc", "python_version": python_version()}}


class Registry:
    """Each version is tagged with its `voice` digest, and with the version that it `replaced` as champion."""

    def __init__(self, store: Store, name: str) -> None:
        self._client, self.name = store.client, name

    def find(self, folder: Path) -> Any:
        if not (folder / CARD).exists():
            return None
        query = f"name = '{self.name}' and tags.voice = '{voice_digest(folder)}'"
        return next(iter(self._client.search_model_versions(query)), None)

    def add(self, folder: Path, run: Run, artifact: str = "voice") -> Any:
        if found := self.find(folder):
            return found
        StoredVoice(folder).copy_to(run.place(artifact))
        run.log_text(Model(artifact, run.id, flavors=dict(FLAVORS)).to_yaml(), f"{artifact}/MLmodel")
        run.flush()
        if not self._client.search_registered_models(f"name = '{self.name}'"):
            self._client.create_registered_model(self.name, description="An edentts voice. Its speech is synthetic.")
        source = f"{self._client.get_run(run.id).info.artifact_uri}/{artifact}"
        return self._client.create_model_version(self.name, source, run.id, {"voice": voice_digest(folder)})

    def crown(self, version: Any, replaced: Any = None) -> None:
        if replaced and replaced.version != version.version:
            self._client.set_model_version_tag(self.name, version.version, "replaced", replaced.version)
        self._client.set_registered_model_alias(self.name, CHAMPION, version.version)

    def fetch(self, alias: str | None, number: str | None, folder: Path) -> tuple[Any, Path]:
        try:
            if alias:
                version = self._client.get_model_version_by_alias(self.name, alias)
            else:
                version = self._client.get_model_version(self.name, str(number))
        except MlflowException as error:
            if is_outage(error):
                raise
            raise InputError(
                f"the model registry has no {self.name} with a version {alias or number}; see Models in `edentts ui`"
            ) from None
        return version, Path(
            self._client.download_artifacts(version.run_id, version.source.split("/")[-1], str(folder))
        )


def download_voice(address: str, folder: Path) -> Path:
    parts = ADDRESS.fullmatch(address)
    if not parts:
        raise InputError(f"{address}: write models:/NAME@ALIAS or models:/NAME/VERSION")
    require(
        bool(server_uri()) or paths.MLFLOW_DATABASE.exists(),
        f"{address}: there is no model registry here; change to the project's folder, or set MLFLOW_TRACKING_URI",
    )
    with open_store() as store:
        return Registry(store, parts[1]).fetch(parts[2], parts[3], folder)[1]

"""A project beside the user's, for a build that must leave their settings and their voice alone.

It runs the same graph on the same DVC cache, downloads and MLflow store, so what is already built is not built again.
"""

import logging
import shutil
from pathlib import Path
from typing import Any

from edentts.model.errors import require
from edentts.pipelines.graphs import remove_commands
from edentts.pipelines.project import run_dvc, write_params, write_yaml
from edentts.stages import paths
from edentts.stages.corpus.sources import KNOWN_NAMES
from edentts.stages.params import read_yaml, validate_params
from edentts.stages.tracking import prepare_local_store, server_uri

SHARED = (paths.MLFLOW_DATABASE, paths.MLFLOW_ARTIFACTS, paths.DOWNLOADS, paths.PRIVATE_URLS)
INHERITED = (Path("dvc.lock"), paths.HELD_OUT, paths.DIGESTS)


def settings_for_a_side_project() -> Any:
    """The current project's, with paths that hold from any folder, and no name to take the champion's alias with."""
    params = read_yaml(paths.PARAMS)
    sources = validate_params(params, paths.PARAMS).corpus.sources
    require(bool(sources), "this project has no voice; add one with `edentts init . --corpus SOURCE`")
    params.pop("commands", None)

    def anchored(source: str | None) -> str | None:
        return (
            str(Path(source).absolute()) if source and source not in KNOWN_NAMES and Path(source).exists() else source
        )

    params["corpus"]["sources"] = [anchored(source) for source in params["corpus"]["sources"]]
    if Path((evaluation := params["evaluation"])["recognizer"], "config.json").exists():
        evaluation["recognizer"] = anchored(evaluation["recognizer"])
    params.update(vocoder=anchored(params["vocoder"]), start=anchored(params["start"]), name=None)
    return params


def make_side_project(folder: Path, params: Any, built_like: Path) -> None:
    """A new one starts with the outputs of the project `built_like`. An old one keeps its own, and so resumes."""
    validate_params(params, paths.PARAMS)
    (folder / paths.STATE).mkdir(parents=True, exist_ok=True)
    write_params(params, folder)
    remove_commands(graph := read_yaml(paths.GRAPH))
    write_yaml(graph, folder / paths.GRAPH)
    if not server_uri():
        prepare_local_store()
    for shared in (paths.MLFLOW_ARTIFACTS, paths.DOWNLOADS):
        shared.mkdir(parents=True, exist_ok=True)
    for shared in SHARED:
        (folder / shared).unlink(missing_ok=True)
        (folder / shared).symlink_to(shared.absolute())
    _configure_dvc(folder)
    if not (folder / INHERITED[0]).exists():
        for file in filter(lambda file: (built_like / file).exists(), INHERITED):
            shutil.copyfile(built_like / file, folder / file)
        if (built_like / paths.EVALUATION.parent).exists():
            shutil.copytree(built_like / paths.EVALUATION.parent, folder / paths.EVALUATION.parent, dirs_exist_ok=True)
    if not (folder / paths.FEATURES.parent).exists():  # it is new, or was tidied
        run_dvc(folder, "checkout", "--allow-missing", "--force", "--quiet")


def _configure_dvc(folder: Path) -> None:
    from dvc.repo import Repo

    logging.getLogger("dvc").setLevel(logging.WARNING)
    with Repo() as project:
        cache = project.cache.local_cache_dir
    with Repo.init(str(folder), no_scm=True, force=True) as side, side.config.edit() as config:
        config["core"].update(analytics=False, check_update=False)
        config["cache"].update(dir=cache, type="reflink,hardlink,copy")

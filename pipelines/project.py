"""Making and finding projects."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from edentts.model.errors import InputError, require
from edentts.model.vocoder.hifigan_files import HUB, find_generator, read_config
from edentts.stages import paths
from edentts.stages.corpus.layouts import read_corpus
from edentts.stages.corpus.sources import KNOWN_NAMES, local_path
from edentts.stages.corpus.urls import is_url, public_form, remember_private
from edentts.stages.params import NAME_CHARACTERS, read_yaml, validate_params
from edentts.stages.vocoder_source import is_at_hand

TEMPLATES = Path(__file__).parents[1]
IGNORED = [
    *(f"/{path}/" for path in (paths.FEATURES.parent, paths.CANDIDATE.parent, paths.VOICE, paths.STATE)),
    *(f"/{path}/" for path in (paths.MLFLOW_ARTIFACTS, paths.INCOMING, paths.RETRAINING)),
    f"/{paths.MLFLOW_DATABASE}*",
    "/dvc_plots/",
    "/listening/",
]


def _as_seen_from(project: Path, source: str) -> str:
    if not (path := local_path(source)):
        return public_form(source)
    if path.is_dir():
        read_corpus(path)  # a wrong layout is better told now than at the first build
    return _path_from(project, path)


def _path_from(project: Path, path: Path) -> str:
    if path.is_absolute():
        return str(path)
    relative = os.path.relpath(path.resolve(), project.resolve())
    return f"./{relative}" if relative in KNOWN_NAMES else relative


def _run(project: Path, *command: str) -> None:
    result = subprocess.run(command, cwd=project, capture_output=True, text=True)
    require(result.returncode == 0, f"`{' '.join(command)}` failed in {project}: {result.stderr.strip()}")


def run_dvc(project: Path, *arguments: str) -> None:
    _run(project, sys.executable, "-m", "dvc", *arguments)


def write_params(params: Any, project: Path) -> None:
    writer = YAML()
    writer.width = 4096
    writer.indent(sequence=4, offset=2)
    writer.representer.add_representer(
        type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    writer.dump(params, project / paths.PARAMS)


def init_project(project: Path, sources: list[str], preset: str | None, vocoder: str | None = None) -> None:
    for name in (paths.PARAMS, paths.GRAPH):
        require(not (project / name).exists(), f"{project / name} exists; edit it, or choose another folder")
    require(shutil.which("git") is not None, "DVC needs git; install it")
    params = read_yaml(TEMPLATES / paths.PARAMS)
    params["corpus"]["sources"] = [_as_seen_from(project, source) for source in sources] or params["corpus"]["sources"]
    params["name"] = re.sub(f"[^{NAME_CHARACTERS}]+", "-", project.resolve().name)[:200].strip("-") or params["name"]
    params["preset"] = preset or params["preset"]
    if vocoder is not None:
        remote = is_url(vocoder) or vocoder.startswith(HUB)
        params["vocoder"] = public_form(vocoder) if remote else _path_from(project, Path(vocoder).expanduser())
    mel = validate_params(params, project / paths.PARAMS).mel
    if vocoder is not None and is_at_hand(vocoder):
        read_config(find_generator(vocoder), mel)

    project.mkdir(parents=True, exist_ok=True)
    is_new_repository = not (project / ".git").exists()
    if is_new_repository:
        _run(project, "git", "init", "--quiet")
    if not (project / ".dvc").exists():
        run_dvc(project, "init", "--quiet")
    for option in ("core.analytics", "core.check_update"):
        run_dvc(project, "config", option, "false")
    with (project / ".gitignore").open("a", encoding="utf-8") as file:
        file.write("\n" * bool(file.tell()) + "\n".join(IGNORED) + "\n")
    remember_private(project, [*sources, vocoder or ""])
    shutil.copyfile(TEMPLATES / paths.GRAPH, project / paths.GRAPH)
    write_params(params, project)
    if is_new_repository:
        # So that the first build has a commit to record. Git declines if it does not know the user, and that is fine.
        _run(project, "git", "add", "--force", ".gitignore", ".dvc/config", str(paths.PARAMS), str(paths.GRAPH))
        subprocess.run(["git", "commit", "--message", "Start an edentts project"], cwd=project, capture_output=True)


def find_project() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / paths.GRAPH).exists() and (folder / paths.PARAMS).exists():
            return folder
    raise InputError("this folder is not in a project; change to one, or make one with `edentts init DIR`")

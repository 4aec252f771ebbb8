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
from edentts.model.files import replacing
from edentts.model.vocoder.hifigan_files import HUB, find_generator, read_config
from edentts.pipelines.graphs import COMMAND_TEMPLATES, TEMPLATES, grown_graph
from edentts.stages import paths
from edentts.stages.commands.layout import KNOWN_NAME, PAPER_WORDS, local_commands, read_layout
from edentts.stages.corpus.layouts import read_corpus
from edentts.stages.corpus.sources import KNOWN_NAMES, local_path
from edentts.stages.corpus.urls import is_url, public_form, remember_private
from edentts.stages.params import NAME_CHARACTERS, read_yaml, validate_params
from edentts.stages.vocoder_source import is_at_hand

TINY_RECOGNIZER = {"steps": 250, "batch": 16, "validate_every": 50}
IGNORED = [
    *(f"/{path}/" for path in (paths.FEATURES.parent, paths.CANDIDATE.parent, paths.VOICE, paths.STATE)),
    *(f"/{path}/" for path in (paths.MLFLOW_ARTIFACTS, paths.INCOMING, paths.RETRAINING, paths.RECOGNIZERS)),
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
    return f"./{relative}" if relative in (*KNOWN_NAMES, KNOWN_NAME) else relative


def _run(project: Path, *command: str) -> None:
    result = subprocess.run(command, cwd=project, capture_output=True, text=True)
    require(result.returncode == 0, f"`{' '.join(command)}` failed in {project}: {result.stderr.strip()}")


def run_dvc(project: Path, *arguments: str) -> None:
    _run(project, sys.executable, "-m", "dvc", *arguments)


def write_yaml(document: Any, file: Path) -> None:
    writer = YAML()
    writer.width = 4096
    writer.indent(sequence=4, offset=2)
    writer.representer.add_representer(
        type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    with replacing(file) as scratch:
        writer.dump(document, scratch)


def write_params(params: Any, project: Path) -> None:
    write_yaml(params, project / paths.PARAMS)


def _add_commands(params: Any, project: Path, source: str) -> None:
    section = params.get("commands")
    if not section:
        section = params["commands"] = read_yaml(COMMAND_TEMPLATES / "settings.yaml")["commands"]
        if source == KNOWN_NAME:
            section["words"] += PAPER_WORDS
        if params["preset"] == "tiny":
            section["training"].update(TINY_RECOGNIZER)
    if path := local_commands(source):
        read_layout(path) if path.is_dir() else local_path(str(path))
    section["source"] = _path_from(project, Path(source).expanduser()) if path else public_form(source)


def _existing(project: Path, sources: list[str], commands: str | None) -> tuple[Any, Any]:
    """Its settings and graph, if the project is there. It may only gain a part that it lacks."""
    files = [project / name for name in (paths.PARAMS, paths.GRAPH)]
    if not (found := [file for file in files if file.exists()]):
        return None, None
    refusal = f"{found[0]} exists; edit it, or choose another folder"
    require(found == files and bool(sources or commands) and b"edentts.stages" in files[1].read_bytes(), refusal)
    params, graph = map(read_yaml, files)
    require(isinstance(params, dict) and isinstance(params.get("corpus"), dict), refusal)
    require(not (sources and params["corpus"].get("sources") and "download" in graph["stages"]), refusal)
    require(not (commands and params.get("commands") and "download_commands" in graph["stages"]), refusal)
    return params, graph


def _prepare_folder(project: Path) -> None:
    project.mkdir(parents=True, exist_ok=True)
    if not (project / ".git").exists():
        _run(project, "git", "init", "--quiet")
    if not (project / ".dvc").exists():
        run_dvc(project, "init", "--quiet")
    for option in ("core.analytics", "core.check_update"):
        run_dvc(project, "config", option, "false")
    with (project / ".gitignore").open("ab+") as file:
        file.seek(0)
        lines = file.read().splitlines()
        if lacking := [line for line in map(str.encode, IGNORED) if line not in lines]:
            file.write(b"\n" * bool(lines) + b"\n".join(lacking) + b"\n")


def init_project(
    project: Path, sources: list[str], preset: str | None, vocoder: str | None = None, commands: str | None = None
) -> None:
    require(shutil.which("git") is not None, "DVC needs git; install it")
    params, graph = _existing(project, sources, commands)
    if params is None:
        params = read_yaml(TEMPLATES / paths.PARAMS)
        name = re.sub(f"[^{NAME_CHARACTERS}]+", "-", project.resolve().name)[:200].strip("-")
        params["name"] = name or params["name"]
        if commands is not None:
            params["corpus"]["sources"] = []
    params["corpus"]["sources"] = [_as_seen_from(project, source) for source in sources] or params["corpus"]["sources"]
    params["preset"] = preset or params["preset"]
    if vocoder is not None:
        remote = is_url(vocoder) or vocoder.startswith(HUB)
        params["vocoder"] = public_form(vocoder) if remote else _path_from(project, Path(vocoder).expanduser())
    if commands is not None:
        _add_commands(params, project, commands)
    checked = validate_params(params, project / paths.PARAMS)
    if vocoder is not None and is_at_hand(vocoder):
        read_config(find_generator(vocoder), checked.mel)

    is_new_repository = not (project / ".git").exists()
    _prepare_folder(project)
    remember_private(project, [*sources, vocoder or "", commands or ""])
    write_yaml(grown_graph(graph, bool(checked.corpus.sources), bool(checked.commands)), project / paths.GRAPH)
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

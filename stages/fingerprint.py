"""Checks `params.yaml`, and tells DVC what it cannot see for itself: each stage's code, and the corpora."""

import ast
import json
from functools import cache
from pathlib import Path

from edentts.model.errors import require
from edentts.model.files import replacing
from edentts.model.voice_folder import voice_digest
from edentts.stages import paths
from edentts.stages.commands.layout import commands_digest
from edentts.stages.corpus.sources import STARTER, source_digest
from edentts.stages.corpus.support import minutes_wanted
from edentts.stages.digests import value_digest
from edentts.stages.exits import plain_errors
from edentts.stages.graph import stage_names
from edentts.stages.params import Params, load_params
from edentts.stages.starting_voice import starting_voice
from edentts.stages.vocoder_source import vocoder_digest

PACKAGE = Path(__file__).parents[1]
# These check, report and record. No output depends on them.
BYSTANDERS = {
    "edentts.model.errors",
    "edentts.model.files",
    *(f"edentts.stages.{name}" for name in ("exits", "graph", "launching", "params", "previews", "runner", "tracking")),
}
# Only the downloads answer for these: other stages see their work as hashes of recordings.
SOURCE_CODE = ("edentts.stages.corpus.", "edentts.stages.commands.layout")


def _file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, set[str]]:
    """A module's code without comments, docstrings or layout, and our modules that it imports."""
    tree = ast.parse(_file(module).read_bytes())
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
        elif isinstance(node, ast.ImportFrom):
            imported |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
    return ast.unparse(tree), {name for name in imported if name.startswith("edentts.") and _file(name).is_file()}


def stage_modules(stage: str) -> set[str]:
    found, pending = set(), {f"edentts.stages.{stage}"}
    while pending:
        found.add(module := pending.pop())
        imported = _read(module)[1] - BYSTANDERS - found
        pending |= {name for name in imported if stage.startswith("download") or not name.startswith(SOURCE_CODE)}
    return found


def _require_stages(params: Params, stages: list[str]) -> None:
    """Settings with no stages to read them would be ignored in silence."""
    parts = {"download": ("corpus", params.corpus.sources), "download_commands": ("commands", params.commands)}
    for stage, (part, settings) in parts.items():
        require(
            bool(settings) == (stage in stages),
            f"only one of {paths.PARAMS} and {paths.GRAPH} has the project's {part}; "
            f"to add what is missing, run `edentts init . --{part} SOURCE`",
        )


def main() -> None:
    params = load_params()
    corpus = params.corpus
    stages = [stage for stage in stage_names() if _file(f"edentts.stages.{stage}").is_file()]
    _require_stages(params, stages)
    minutes = minutes_wanted(params)
    sources = [*corpus.sources, STARTER] if minutes else corpus.sources
    fingerprints = {
        "commands": commands_digest(params.commands.source) if params.commands else None,
        "corpus": value_digest([minutes, *(source_digest(source, corpus.starter_seed) for source in sources)]),
        "vocoder": vocoder_digest(params.vocoder, params.mel),
        "start": voice_digest(starting_voice(params).folder) if params.start else None,
        "code": {stage: value_digest({name: _read(name)[0] for name in stage_modules(stage)}) for stage in stages},
    }
    with replacing(paths.FINGERPRINTS) as scratch:
        scratch.write_text(json.dumps(fingerprints, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with plain_errors():
        main()

"""What `dvc.yaml` says that a stage reads, as hashes."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from edentts.stages import paths
from edentts.stages.digests import file_digests, path_digest, value_digest
from edentts.stages.params import read_yaml


def stage_names() -> list[str]:
    return list(read_yaml(paths.GRAPH)["stages"])


def _data_digest(path: Path) -> str:
    # The store's lists hold checksums of its shards, which are gigabytes, and which DVC touches on every run.
    if path in (paths.FEATURES, paths.COMMAND_FEATURES):
        return value_digest(file_digests(sorted([*path.glob("*.clips"), *path.glob("*.json")])))
    return path_digest(path)


def stage_inputs(stage: str) -> dict[str, Any]:
    """The stage's settings, fingerprints and data hashes. Equal inputs mean an equal result."""
    matrix = stage.partition("@")[0]  # all the stages of a matrix read the same
    definition, params = read_yaml(paths.GRAPH)["stages"][matrix], read_yaml(paths.PARAMS)
    inputs = {dependency: _data_digest(Path(dependency)) for dependency in definition.get("deps", [])}
    for entry in definition.get("params", []):
        if isinstance(entry, str):
            keys = entry.replace("${preset}", params["preset"]).split(".")
            inputs[entry.removeprefix("presets.${preset}.")] = reduce(getitem, keys, params)
        else:
            fingerprints = json.loads(paths.FINGERPRINTS.read_bytes())
            inputs |= {
                name: reduce(getitem, name.split("."), fingerprints) for name in entry[paths.FINGERPRINTS.as_posix()]
            }
    return inputs


def checkpoint_path(stage: str) -> Path:
    return paths.CHECKPOINTS / f"{stage}-{value_digest(stage_inputs(stage))}.pt"

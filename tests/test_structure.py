import re
import sys
import tomllib
from pathlib import Path

import pytest
from builders import ROOT, run

from edentts.stages import paths
from edentts.stages.fingerprint import stage_modules
from edentts.stages.params import read_yaml

STAGES = read_yaml(ROOT / "dvc.yaml")["stages"]


def importers(folder, pattern):
    statement = re.compile(rf"^\s*(from|import) ({pattern})\b", re.MULTILINE)
    return [file for file in (ROOT / folder).rglob("*.py") if statement.search(file.read_text())]


def test_imports_go_one_way():
    assert importers("model", r"edentts\.(stages|pipelines)|dvc|prefect|mlflow") == []
    assert importers("stages", rf"edentts\.pipelines|prefect|edentts\.stages\.({'|'.join(STAGES)})") == []
    assert {file.parent for file in importers("stages", "mlflow") + importers("pipelines", "mlflow")} == {
        ROOT / "stages" / "tracking"
    }


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("edentts.model.voice", "pandas librosa mlflow dvc"),
        (
            "edentts.model.eden.task, edentts.model.vocoder.task, edentts.model.training.loop",
            "pandas librosa scipy soundfile pydantic piper",
        ),
        ("edentts.stages.evaluate, edentts.stages.listening.making", "librosa"),
        ("edentts.pipelines.cli", "prefect mlflow dvc torch"),
        ("edentts.stages.fingerprint, edentts.stages.publish", "torch mlflow pandas"),
    ],
)
def test_light_paths_stay_light(tmp_path, modules, unwanted):
    loaded = run(sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)", cwd=tmp_path).split()
    assert not set(unwanted.split()) & set(loaded)


def test_the_graph_and_the_code_agree_on_paths():
    entries = [entry for stage in STAGES.values() for kind in ("outs", "metrics") for entry in stage.get(kind, [])]
    outputs = {Path(entry if isinstance(entry, str) else next(iter(entry))) for entry in entries}
    assert outputs <= {value for value in vars(paths).values() if isinstance(value, Path)}
    assert not any(output.is_relative_to(kept) for output in outputs for kept in (paths.VOICE, paths.STATE))


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("model.text.numbers", {"normalize", "evaluate"}),
        ("model.audio.silence", {"features"}),
        ("model.eden.alignment", {"train_acoustic", "package", "review", "evaluate"}),
        ("model.vocoder.task", {"train_vocoder"}),
        ("model.training.muon", {"train_acoustic", "train_vocoder"}),
        ("stages.corpus.fetch", {"download"}),
        ("stages.previews", set()),
    ],
)
def test_code_counts_only_for_the_stages_that_use_it(module, stages):
    assert {stage for stage in STAGES if f"edentts.{module}" in stage_modules(stage)} == stages


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = {
        re.match(r"[\w.-]+", line)[0] for line in project["dependencies"] + project["optional-dependencies"]["dev"]
    }
    pinned = re.findall(r"^([\w.-]+)==", (ROOT / "constraints.txt").read_text().lower().replace("_", "-"), re.MULTILINE)
    assert wanted <= set(pinned)

"""The recognizers, through DVC, MLflow and the command line."""

import json
import shutil

import numpy as np
import pytest
import soundfile
from builders import edit, rebuilt, run
from command_builders import RATE, TUNES, command, make_commands
from mlflow import MlflowClient

from edentts import Recognizer
from edentts.model.errors import InputError
from edentts.model.recognizer.config import VARIANTS
from edentts.pipelines.project import init_project
from edentts.pipelines.side_project import make_side_project, settings_for_a_side_project
from edentts.stages.params import load_params, read_yaml
from edentts.stages.tables import read_table


def stages_of(project):
    return set(read_yaml(project / "dvc.yaml")["stages"])


def check_records(project):
    table = json.loads((project / "metrics/recognizers.json").read_text())
    assert list(table) == [str(variant) for variant in VARIANTS]
    assert all(row["low"] < row["accuracy"] <= row["high"] and row["accuracy"] > 80 for row in table.values())
    assert [name for name in table if "greedy_accuracy" in table[name]] == ["luong-ctc", "bahdanau-ctc"]
    assert json.loads((project / "metrics/spoken_commands.json").read_text())["said"] == 2 * 3 * 4
    client = MlflowClient(f"sqlite:///{project}/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("edentts").experiment_id])
    assert {each.info.status for each in runs} == {"FINISHED"}
    ids = {each.data.tags.get("stage"): each.info.run_id for each in runs}
    assert "val_total_loss" in client.get_run(ids["train_recognizer@luong-ce"]).data.metrics
    for stage, files in {
        "command_features": {"corpus.png", "clip.png"},
        "compare_recognizers": {"attention.png", "confusions", "table_1.txt"},
    }.items():
        assert files <= {each.path for each in client.list_artifacts(ids[stage])}


def check_recognizing(project):
    late = np.pad(command("down", 280, 6, 44_100), (0, 20_000))
    soundfile.write(project / "late.flac", np.stack([late / 50, late / 80], 1), 44_100)
    soundfile.write(project / "zeros.wav", np.zeros(RATE), RATE)
    soundfile.write(project / "hiss.wav", np.random.default_rng(0).normal(0, 0.01, 3 * RATE), RATE)
    output = run("edentts", "recognize", "late.flac", "dvc.yaml", "zeros.wav", "hiss.wav", cwd=project, succeeds=False)
    assert output.startswith(
        "late.flac\tdown\nzeros.wav\t(silence)\nhiss.wav\t(silence)\nerror: dvc.yaml: not readable"
    )
    recognizer = Recognizer.load(project / "recognizers" / "bahdanau-ctc")
    assert recognizer.recognize_samples(command("go_on", 301), RATE).word == "go on"
    assert recognizer.recognize(project / "late.flac").word == "down"

    card = project / "recognizers" / "luong-ce" / "recognizer.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | {"validation_accuracy": 101}))
    assert Recognizer.load(project / "recognizers").name == "luong-ce"
    card.with_name("weights.safetensors").write_bytes(b"")
    with pytest.raises(InputError, match="is damaged"):
        Recognizer.load(project / "recognizers")


def test_a_voice_project_gains_recognizers(project, tmp_path):
    words = make_commands(tmp_path / "words")
    soundfile.write(words / "up" / "short_nohash_0.wav", command("up", 200, 0.7), RATE)
    (words / "up" / "broken_nohash_0.wav").write_text("not audio")
    shutil.copy(words / "up" / "s3_nohash_0.wav", words / "up" / "copy_nohash_0.wav")
    run("edentts", "init", ".", "--commands", shutil.make_archive(words, "gztar", words), cwd=project)
    output = run("dvc", "repro", cwd=project)
    added = {"download_commands", "command_features", "compare_recognizers", "say_commands"}
    assert rebuilt(output) == added
    assert "Dropped 1 training clips" in output
    assert "broken_nohash_0.wav: not readable" in output
    counts = read_table(project / "data/command_examples.jsonl").split.value_counts().to_dict()
    assert counts == {"train": 9 * len(TUNES), "test": 2 * len(TUNES), "validation": len(TUNES)}
    check_records(project)
    check_recognizing(project)


def test_a_project_has_the_stages_of_its_parts_alone(workplace, built):
    words, voice = str(make_commands(workplace / "words")), stages_of(built)
    assert not [stage for stage in voice if "command" in stage or "recognizer" in stage]
    init_project(workplace, [], "paper", commands=words)
    alone = stages_of(workplace)
    assert (alone & voice, load_params().corpus.sources) == ({"fingerprint"}, [])
    run("dvc", "repro", "download_commands", cwd=workplace)
    with pytest.raises(InputError, match="exists; edit it"):
        init_project(workplace, [], None, commands=words)
    with pytest.raises(InputError, match="has no voice"):
        settings_for_a_side_project()

    edit(workplace / "params.yaml", "sources: []", "sources: [starter]")
    edit(workplace / "params.yaml", "preset: paper", "preset: fast")
    assert "edentts init . --corpus" in run("python", "-m", "edentts.stages.fingerprint", cwd=workplace, succeeds=False)
    init_project(workplace, ["starter"], None)
    assert stages_of(workplace) == alone | voice | {"say_commands"}
    make_side_project(workplace / "side", settings_for_a_side_project(), built_like=workplace)
    assert stages_of(workplace / "side") == voice

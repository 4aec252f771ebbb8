import json

from builders import contents, run
from mlflow import MlflowClient


def test_the_ablation_trains_three_arms_and_leaves_the_project_as_it_was(built, project):
    output = run("edentts", "flow", "ablation", "--steps", "25", cwd=project)
    results = json.loads((project / "metrics" / "ablation.json").read_text())
    assert list(results) == ["energy", "plain", "guided_loss"]
    assert len({figures["val_mel_loss"] for figures in results.values()}) == 3
    assert all(figures["wer"] > 50 for figures in results.values())
    assert (project / "metrics" / "ablation.png").stat().st_size > 10_000
    assert output.count("train_vocoder: up to date") == 3
    assert contents(project / "voice") == contents(built / "voice")
    assert (project / "dvc.lock").read_bytes() == (built / "dvc.lock").read_bytes()
    client = MlflowClient(f"sqlite:///{project}/mlflow.db")
    arms = {each.data.params["arm"]: each.data.metrics for each in client.search_runs(["1"], "params.steps = '25'")}
    assert {arm: {name: arms[arm][name] for name in results[arm]} for arm in arms} == results
    assert {name for name in arms["energy"] if "val" in name} == {"val_total_loss", "val_mel_loss", "val_duration_loss"}

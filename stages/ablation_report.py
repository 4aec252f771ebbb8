"""Sets the ablation's finished builds side by side."""

import json
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from edentts.stages import paths
from edentts.stages.tables import write_json
from edentts.stages.tracking import open_run


def report_ablation(projects: dict[str, Path], preset: str) -> dict[str, dict[str, float]]:
    figure = Figure(figsize=(10, 4), layout="constrained")
    panels = dict(zip(("train", "val"), figure.subplots(1, 2, sharey=True), strict=True))
    results = {}
    for arm, project in projects.items():
        curves = pd.read_csv(project / paths.ACOUSTIC_CURVES, index_col="step")
        wer = json.loads((project / paths.EVALUATION).read_bytes())["voice"]["wer"]
        results[arm] = {"val_mel_loss": float(curves.val_mel_loss.iloc[-1]), "wer": wer}
        for split, axes in panels.items():
            axes.plot(curves[f"{split}_mel_loss"], marker=".", label=f"{arm} (WER {wer:.1f}%)")
            axes.set(xlabel="step", ylabel="mel loss", title={"train": "Training", "val": "Validation"}[split])
        with open_run(f"ablation-{arm}") as run:
            run.log_params({"arm": arm, "preset": preset, "steps": int(curves.index[-1])})
            for step, losses in curves.iterrows():
                run.log_metrics(losses.to_dict(), int(step))
            run.log_metrics({"wer": wer})
    panels["val"].legend()
    write_json(paths.ABLATION, results)
    figure.savefig(paths.ABLATION_PLOT)
    with open_run("ablation") as run:
        run.log_metrics(results)
        for path in (paths.ABLATION, paths.ABLATION_PLOT):
            run.log_path(path)
    return results

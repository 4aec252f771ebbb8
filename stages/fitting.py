"""What the training stages share: a checkpoint keyed by their inputs, a progress bar, and curves."""

import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import torch
from safetensors.torch import save_file
from tqdm import tqdm

from edentts.model.errors import require
from edentts.model.training import group
from edentts.model.training.loop import Trainer
from edentts.model.training.task import Task
from edentts.stages.graph import checkpoint_path
from edentts.stages.params import Params
from edentts.stages.tracking import Run

Preview = Callable[[Run, int], None]


def save_weights(model: torch.nn.Module, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor.cpu().contiguous() for name, tensor in model.state_dict().items()}, path)


def fit(stage: str, task: Task, params: Params, run: Run | None, preview: Preview | None, curves: Path) -> None:
    """A process without a run only helps the one that has it."""
    checkpoint = checkpoint_path(stage)
    require(
        group.from_first(checkpoint) == checkpoint,
        "this machine's data, settings or code differ from the first machine's; run `git pull` and `dvc pull`",
    )
    trainer = Trainer(task, params.seed, params.hardware, checkpoint)
    if not run:
        for _ in trainer.run():
            pass
        return
    hardware = f"{trainer.device.type}, {trainer.precision}" + f", {group.size()} processes" * (group.size() > 1)
    run.set_tag("hardware", hardware)
    steps, shown = task.config.steps, params.chosen.previews
    if trainer.step:
        print(f"Resuming from step {trainer.step} of {steps}", file=sys.stderr)
    logged = run.logged_steps("train_total_loss")

    def log(figures: dict[str, float]) -> None:
        if (step := int(figures["step"])) not in logged:
            run.log_metrics({name: value for name, value in figures.items() if name != "step"}, step)

    for figures in trainer.history:
        log(figures)
    previewed = trainer.step * shown // steps
    interval = 0.5 if sys.stderr.isatty() else 10
    with tqdm(
        desc=f"{stage} ({hardware})", total=steps, initial=trainer.step, smoothing=0.01, mininterval=interval
    ) as bar:
        for figures in trainer.run():
            bar.update()
            if figures:
                log(figures)
            if "val_total_loss" in figures:
                bar.set_postfix(val_loss=figures["val_total_loss"], refresh=False)
                if preview and (due := trainer.step * shown // steps) > previewed:
                    with torch.no_grad(), torch.compiler.set_stance("force_eager"):
                        preview(run, trainer.step)
                    previewed = due

    curves.parent.mkdir(exist_ok=True)
    pd.DataFrame(trainer.history).dropna().round(5).to_csv(curves, index=False)
    run.log_path(curves)

"""What the training stages share: a checkpoint keyed by their inputs, a progress bar, and curves."""

import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from safetensors.torch import save_file
from tqdm import tqdm

from edentts.model.training.loop import Task, Trainer
from edentts.stages.graph import checkpoint_path
from edentts.stages.params import Params
from edentts.stages.tracking import Run


def fit(
    stage: str, task: Task, params: Params, run: Run, preview: Callable[[int], None], weights: Path, curves: Path
) -> None:
    trainer = Trainer(task, params.seed, params.hardware, checkpoint_path(stage))
    hardware = f"{trainer.device.type}, {'bf16' if trainer.bf16 else 'fp32'}"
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
                if (due := trainer.step * shown // steps) > previewed:
                    preview(trainer.step)
                    previewed = due

    for path in (weights, curves):
        path.parent.mkdir(exist_ok=True)
    save_file({name: tensor.cpu().contiguous() for name, tensor in task.model.state_dict().items()}, weights)
    pd.DataFrame(trainer.history).dropna().round(5).to_csv(curves, index=False)
    run.log_path(curves)

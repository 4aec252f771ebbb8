"""The paper's Figure 3: energy-modulated attention, plain attention, and plain attention with a guided loss."""

import argparse
import copy
from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger

from edentts.model.errors import require
from edentts.pipelines.flows.building import exclusive, reproduce
from edentts.pipelines.side_project import make_side_project, settings_for_a_side_project
from edentts.stages import paths
from edentts.stages.ablation_report import report_ablation

FOLDER = paths.STATE / "ablation"
# Each arm's attention, and the weight of its guided loss.
ARMS = {"energy": ("energy", 0), "plain": ("plain", 0), "guided_loss": ("plain", 1)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", help="default: the project's")
    parser.add_argument("--steps", type=int, metavar="N", help="default: the preset's")


def _arm(params: Any, attention: str, guided: float, steps: int | None) -> Any:
    """With the paper's two losses only, and none of the refinements that the paper lacks."""
    params = copy.deepcopy(params)
    preset = params["presets"][params["preset"]]
    acoustic = preset["acoustic"]
    acoustic["model"].update(attention=attention, likeness_weight=0, harmonics=False, durations="attention")
    acoustic["model"].update(positions=False, sharpening=0, steady_pitch=False, word_gap=0)
    acoustic["loss"].update(errors="paper", mel=1, duration=1, pitch=0, forward_sum=0, guided=guided)
    if steps is not None:
        acoustic["training"].update(steps=steps, growth=0)
    preset.update(support_below_minutes=0, max_wer=None)  # babble is a result here
    return params


@flow(description=__doc__)
def ablation(preset: str | None = None, steps: int | None = None) -> None:
    params, logger = settings_for_a_side_project(), get_run_logger()
    params["preset"] = preset or params["preset"]
    require(params["preset"] in params["presets"], f"no preset {preset!r}; use one of {', '.join(params['presets'])}")
    with exclusive(Path.cwd()):
        previous = Path.cwd()
        for name, (attention, guided) in ARMS.items():
            logger.info("Arm %s", name)
            make_side_project(FOLDER / name, _arm(params, attention, guided, steps), built_like=previous)
            reproduce(previous := FOLDER / name)
        for name, figures in report_ablation({name: FOLDER / name for name in ARMS}, params["preset"]).items():
            logger.info("%s: validation mel loss %.3f, WER %.1f%%", name, figures["val_mel_loss"], figures["wer"])
        logger.info("Wrote %s and %s. Each arm's voice is in %s", paths.ABLATION, paths.ABLATION_PLOT, FOLDER)

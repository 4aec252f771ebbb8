"""Trains the one recognizer that its argument names."""

import sys
from dataclasses import replace
from functools import partial

import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.recognizer.config import VARIANTS, Variant
from edentts.model.recognizer.folder import WEIGHTS, RecognizerCard
from edentts.model.recognizer.network import CommandNetwork
from edentts.model.recognizer.task import CommandTask
from edentts.stages import paths
from edentts.stages.commands.examples import commands_of, mark
from edentts.stages.fitting import fit, save_weights
from edentts.stages.params import Params
from edentts.stages.runner import run_lone_stage
from edentts.stages.tables import read_table
from edentts.stages.tracking import Run

FRAMES_AT_ONCE = 25_600  # a recognizer needs far less memory for a frame than a voice does


def train(variant: Variant, params: Params, run: Run) -> None:
    settings, store = params.recognition, FeatureStore(paths.COMMAND_FEATURES)
    clips, folder = read_table(paths.COMMAND_EXAMPLES), paths.RECOGNIZERS / str(variant)
    words = sorted(set(clips.word))
    torch.manual_seed(params.seed)
    network = CommandNetwork(settings.model, variant, words)
    training, validation = (commands_of(clips, split, network) for split in ("train", "validation"))
    task = CommandTask(network, store, training, validation, settings.training)
    hardware = replace(params.hardware, frames_at_once=params.hardware.frames_at_once or FRAMES_AT_ONCE)
    curves = paths.RECOGNIZER_METRICS.with_name(f"{variant}_curves.csv")
    fit(f"train_recognizer@{variant}", task, replace(params, hardware=hardware), run, None, curves)
    save_weights(network, folder / WEIGHTS)
    marks = mark(network, store, validation)
    figures = {
        "validation_accuracy": round(marks.accuracy, 2),
        "validation_confidence": round(float(marks.confidence.mean()), 4),
    }
    RecognizerCard(variant, settings.model, words, **figures).save(folder)
    run.log_metrics(figures)
    run.log_path(folder, "recognizer")


if __name__ == "__main__":
    chosen = {str(variant): variant for variant in VARIANTS}[sys.argv[1]]
    run_lone_stage(f"train_recognizer@{chosen}", partial(train, chosen))

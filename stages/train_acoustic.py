"""Trains Eden-TTS."""

from functools import partial

import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import EdenTTS
from edentts.model.eden.task import EdenTask
from edentts.stages import paths, previews
from edentts.stages.examples import encode_examples
from edentts.stages.fitting import fit
from edentts.stages.launching import run_training_stage
from edentts.stages.params import Params
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run


def train(params: Params, run: Run | None) -> None:
    settings, store, clips = params.chosen.acoustic, FeatureStore(paths.FEATURES), read_table(paths.EXAMPLES)
    training, validation = (clips[clips.split == split] for split in ("train", "validation"))
    symbols, speakers = sorted(set("".join(training.tokens))), sorted(set(training.speaker))
    examples = [encode_examples(each, symbols, speakers) for each in (training, validation)]
    torch.manual_seed(params.seed)
    model, energy = (
        EdenTTS(settings.model, store.config, len(symbols), len(speakers)),
        EnergyWeights.load(paths.ENERGY_WEIGHTS),
    )
    task = EdenTask(model, store, energy, examples[0], examples[1], settings.loss, settings.training)
    task.prepare()
    fit(
        "train_acoustic", task, params, run, partial(previews.log_acoustic, task), paths.ACOUSTIC, paths.ACOUSTIC_CURVES
    )
    if run:
        write_json(paths.VOCABULARY, {"symbols": symbols, "speakers": speakers})


if __name__ == "__main__":
    run_training_stage("train_acoustic", train)

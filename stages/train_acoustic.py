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
from edentts.stages.starting_voice import starting_voice
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run
from edentts.stages.warm_start import balanced, go_on_from, grown, require_replay


def train(params: Params, run: Run | None) -> None:
    settings, store, clips = params.chosen.acoustic, FeatureStore(paths.FEATURES), read_table(paths.EXAMPLES)
    training, validation = (clips[clips.split == split] for split in ("train", "validation"))
    start = starting_voice(params) if params.start else None
    symbols = grown(start.card.symbols if start else [], "".join(training.tokens))
    speakers = grown(start.card.speakers if start else [], training.speaker)
    require_replay(speakers, training)
    examples = [encode_examples(each, symbols, speakers) for each in (balanced(training, store), validation)]
    torch.manual_seed(params.seed)
    model, energy = (
        EdenTTS(settings.model, store.config, len(symbols), len(speakers)),
        EnergyWeights.load(paths.ENERGY_WEIGHTS),
    )
    task = EdenTask(model, store, energy, examples[0], examples[1], settings.loss, settings.training)
    task.prepare()
    if start:
        go_on_from(start, "acoustic", model)
    fit(
        "train_acoustic", task, params, run, partial(previews.log_acoustic, task), paths.ACOUSTIC, paths.ACOUSTIC_CURVES
    )
    if run:
        write_json(paths.VOCABULARY, {"symbols": symbols, "speakers": speakers})


if __name__ == "__main__":
    run_training_stage("train_acoustic", train)

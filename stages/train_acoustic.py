"""Trains Eden-TTS."""

from functools import partial

import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import EdenTTS
from edentts.model.eden.task import EdenTask
from edentts.stages import paths, previews
from edentts.stages.examples import encode_examples
from edentts.stages.fitting import fit, save_weights
from edentts.stages.launching import run_training_stage
from edentts.stages.mixture import balanced, hours_in, supported
from edentts.stages.params import Params
from edentts.stages.starting_voice import starting_voice
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run
from edentts.stages.warm_start import go_on_from, grown, require_replay


def train(params: Params, run: Run | None) -> None:
    settings, store, clips = params.chosen.acoustic, FeatureStore(paths.FEATURES), read_table(paths.EXAMPLES)
    training, validation, support = (clips[clips.split == split] for split in ("train", "validation", "support"))
    start = starting_voice(params) if params.start else None
    mixture = supported(balanced(training, store), support, store)
    symbols = grown(start.card.symbols if start else [], "".join(mixture.tokens))
    speakers = grown(start.card.speakers if start else [], training.speaker)
    require_replay(speakers, training)
    heard = grown(speakers, support.speaker)
    examples = [encode_examples(each, symbols, heard) for each in (mixture, validation)]
    torch.manual_seed(params.seed)
    model = EdenTTS(settings.model, store.config, len(symbols), len(heard))
    energy, config = EnergyWeights.load(paths.ENERGY_WEIGHTS), settings.training.sized_for(hours_in(mixture, store))
    task = EdenTask(model, store, energy, examples[0], examples[1], settings.loss, config)
    task.prepare()
    if start:
        go_on_from(start, "acoustic", model)
    fit("train_acoustic", task, params, run, partial(previews.log_acoustic, task), paths.ACOUSTIC_CURVES)
    if run:
        model.mark_spaces(symbols)
        model.keep_speakers(len(speakers))
        save_weights(model, paths.ACOUSTIC)
        write_json(paths.VOCABULARY, {"symbols": symbols, "speakers": speakers})


if __name__ == "__main__":
    run_training_stage("train_acoustic", train)

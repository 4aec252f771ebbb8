"""Trains Eden-TTS."""

from functools import partial

import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.batches import Example
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import EdenTTS
from edentts.model.eden.task import EdenTask
from edentts.model.text.symbols import SymbolTable
from edentts.stages import paths, previews
from edentts.stages.fitting import fit
from edentts.stages.params import Params
from edentts.stages.runner import run_stage
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run


def train(params: Params, run: Run) -> None:
    settings, store, clips = params.chosen.acoustic, FeatureStore(paths.FEATURES), read_table(paths.EXAMPLES)
    training = clips[clips.split == "train"]
    symbols, speakers = sorted(set("".join(training.tokens))), sorted(set(training.speaker))
    table = SymbolTable(symbols)

    def examples(split: str) -> list[Example]:
        rows = clips[(clips.split == split) & clips.speaker.isin(speakers)].itertuples()
        return [Example(row.recording, table.encode(row.tokens), speakers.index(row.speaker)) for row in rows]

    torch.manual_seed(params.seed)
    model = EdenTTS(settings.model, store.config, len(symbols), len(speakers))
    energy = EnergyWeights.load(paths.ENERGY_WEIGHTS)
    task = EdenTask(model, store, energy, examples("train"), examples("validation"), settings.loss, settings.training)
    preview = partial(previews.log_acoustic, run, task)
    fit("train_acoustic", task, params, run, preview, paths.ACOUSTIC, paths.ACOUSTIC_CURVES)
    write_json(paths.VOCABULARY, {"symbols": symbols, "speakers": speakers})


if __name__ == "__main__":
    run_stage("train_acoustic", train)

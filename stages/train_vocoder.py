"""Trains the vocoder, or takes the HiFi-GAN that the user names."""

from dataclasses import asdict
from functools import partial

import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.vocoder.hifigan_weights import load_hifigan
from edentts.model.vocoder.network import Vocoder
from edentts.model.vocoder.task import VocoderTask
from edentts.stages import paths, previews
from edentts.stages.fitting import fit, save_weights
from edentts.stages.mixture import balanced, hours_in
from edentts.stages.params import Params, VocoderParams
from edentts.stages.runner import run_stage
from edentts.stages.starting_voice import starting_voice
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run
from edentts.stages.vocoder_source import generator_file
from edentts.stages.warm_start import go_on_from


def _train(settings: VocoderParams, params: Params, run: Run) -> None:
    store, clips = FeatureStore(paths.FEATURES), read_table(paths.SPLITS)
    clips = clips[clips.recording.isin(store.frames)]
    training = list(balanced(clips[clips.split == "train"], store).recording)
    validation = list(clips.recording[clips.split == "validation"])
    if not validation:  # they were all set aside
        validation, training = training[:1], [each for each in training if each != training[0]]
    config = settings.training.sized_for(hours_in(clips[clips.split == "train"], store))
    torch.manual_seed(params.seed)
    task = VocoderTask(Vocoder(settings.model, store.config), store, training, validation, config)
    task.prepare()
    if params.start:
        go_on_from(starting_voice(params), "vocoder", task.model)
    preview = partial(previews.log_vocoder, task, validation[0])
    fit("train_vocoder", task, params, run, preview, paths.VOCODER_CURVES)
    save_weights(task.model, paths.VOCODER)
    write_json(paths.VOCODER_CONFIG, asdict(settings.model))


def make_vocoder(params: Params, run: Run) -> None:
    if params.vocoder:
        hifigan = load_hifigan(generator_file(params.vocoder), params.mel)
        save_weights(hifigan, paths.VOCODER)
        write_json(paths.VOCODER_CONFIG, asdict(hifigan.config))
        paths.VOCODER_CURVES.parent.mkdir(exist_ok=True)
        # DVC wants every output, and cannot plot a table without a row.
        paths.VOCODER_CURVES.write_text("step,train_total_loss,val_total_loss,val_mel_loss\n0,,,\n", encoding="utf-8")
    elif params.chosen.vocoder:
        _train(params.chosen.vocoder, params, run)


if __name__ == "__main__":
    run_stage("train_vocoder", make_vocoder)

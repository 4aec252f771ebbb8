"""Trains the vocoder."""

from functools import partial

import torch

from edentts.model.audio.store import FeatureStore
from edentts.model.vocoder.network import Vocoder
from edentts.model.vocoder.task import VocoderTask
from edentts.stages import paths, previews
from edentts.stages.fitting import fit
from edentts.stages.params import Params
from edentts.stages.runner import run_stage
from edentts.stages.tables import read_table
from edentts.stages.tracking import Run


def train(params: Params, run: Run) -> None:
    settings, store, clips = params.chosen.vocoder, FeatureStore(paths.FEATURES), read_table(paths.SPLITS)
    clips = clips[clips.recording.isin(store.frames)]
    training, validation = (list(clips.recording[clips.split == split]) for split in ("train", "validation"))
    torch.manual_seed(params.seed)
    model = Vocoder(settings.model, store.config)
    task = VocoderTask(model, store, training, validation, settings.training)
    preview = partial(previews.log_vocoder, run, task, validation[0])
    fit("train_vocoder", task, params, run, preview, paths.VOCODER, paths.VOCODER_CURVES)


if __name__ == "__main__":
    run_stage("train_vocoder", train)

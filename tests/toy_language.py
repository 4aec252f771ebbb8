"""A made-up language in which each token is one spectrum and one pitch, held for a known time."""

from dataclasses import replace

import numpy as np
import torch
from builders import DEFAULTS, TINY

from edentts.model.audio.mel import mel_filters
from edentts.model.audio.scales import cepstral_basis
from edentts.model.audio.store import Features, FeatureStore, write_store
from edentts.model.eden.batches import Example
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import EdenTTS
from edentts.model.eden.task import EdenTask
from edentts.model.training.loop import Trainer

STEPS_OF_TOKEN = np.array([2, 3, 4, 5, 6, 2, 3, 5])
LOG_PITCH_OF_TOKEN = np.linspace(4.8, 5.3, 8)
CPU = replace(DEFAULTS.hardware, device="cpu", precision="fp32")
STACKS = ("text_encoder", "mel_encoder", "duration_predictor", "decoder", "postnet")
_random = np.random.default_rng(0)
SPECTRA = _random.normal(0, 4, (8, 12)) @ cepstral_basis(80)[:, :12].T.numpy() - 5
EXAMPLES = [Example(str(n), _random.permutation(8)[: _random.integers(4, 9)], 0) for n in range(80)]


def restacked(settings, change):
    stacks = {name: change(stack) for name in STACKS if (stack := getattr(settings.model, name))}
    return replace(settings, model=replace(settings.model, **stacks))


def without_dropout(settings):
    return restacked(settings, lambda stack: replace(stack, dropout=0))


_paper = DEFAULTS.presets["paper"].acoustic
SMALL_PAPER = restacked(
    replace(_paper, model=replace(_paper.model, embedding=32), training=TINY.acoustic.training),
    lambda stack: replace(stack, blocks=2, width=24, hidden=stack.hidden and 48),
)
BOTH = {"fast": TINY.acoustic, "paper": SMALL_PAPER}


def write_toy_store(folder):
    random = np.random.default_rng(1)

    def features(tokens):
        held = np.repeat(tokens, 2 * STEPS_OF_TOKEN[tokens])
        mel = SPECTRA[held] + random.normal(0, 0.2, (len(held), 80))
        return Features(np.zeros(len(mel) * 256), mel, LOG_PITCH_OF_TOKEN[held])

    clips = [(example.recording, features(example.tokens)) for example in EXAMPLES]
    write_store(folder, clips, DEFAULTS.mel, DEFAULTS.trim, mel_filters(DEFAULTS.mel))
    return folder


def toy_task(store, settings=TINY.acoustic, seed=0, **changes):
    torch.manual_seed(seed)
    model, energy = EdenTTS(settings.model, DEFAULTS.mel, 8, 1), EnergyWeights.compute(range(1, 70), 0.2)
    config = replace(settings.training, **changes)
    task = EdenTask(model, FeatureStore(store), energy, EXAMPLES[8:], EXAMPLES[:8], settings.loss, config)
    task.prepare()
    return task


def batch_of(task, examples):
    return task.collate(examples, examples)


def train(task, checkpoint, seed=0, hardware=CPU):
    trainer = Trainer(task, seed, hardware, checkpoint)
    list(trainer.run())
    return trainer


def gradients(store, preset, clips, frames_at_once, hardware=CPU):
    """Of one batch, by however many processes are running."""
    task = toy_task(store, without_dropout(BOTH[preset]))
    trainer = Trainer(task, 0, replace(hardware, frames_at_once=frames_at_once), store / "no checkpoint")
    trainer.accumulate(trainer.feeder.parts(task.train[:clips]))
    return {name: parameter.grad for name, parameter in task.model.named_parameters()}

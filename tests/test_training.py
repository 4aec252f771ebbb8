"""Training on a made-up language in which each token is one spectrum, held for a known time."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import DEFAULTS, TINY
from hypothesis import given
from hypothesis import strategies as st

from edentts.model.audio.mel import mel_filters
from edentts.model.audio.scales import cepstral_basis
from edentts.model.audio.store import Features, FeatureStore, write_store
from edentts.model.eden.batches import Example, group_by_length
from edentts.model.eden.contrast import Contrast
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import EdenTTS
from edentts.model.eden.task import EdenTask
from edentts.model.errors import InputError
from edentts.model.training.config import HardwareConfig
from edentts.model.training.hardware import uses_bf16
from edentts.model.training.loop import Trainer
from edentts.model.training.muon import orthogonalize

STEPS_OF_TOKEN = np.array([2, 3, 4, 5, 6, 2, 3, 5])
CPU = HardwareConfig("cpu", "fp32")


@pytest.fixture(scope="module")
def make_task(tmp_path_factory):
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("store")
    spectra = random.normal(0, 4, (8, 12)) @ cepstral_basis(80)[:, :12].T.numpy() - 5
    examples = [Example(str(n), random.permutation(8)[: random.integers(4, 9)].tolist(), 0) for n in range(80)]

    def features(tokens):
        mel = spectra[np.repeat(tokens, 2 * STEPS_OF_TOKEN[tokens])]
        return Features(np.zeros(len(mel) * 256), mel + random.normal(0, 0.2, mel.shape), np.full(len(mel), 5.0))

    clips = [(example.recording, features(example.tokens)) for example in examples]
    write_store(folder, clips, DEFAULTS.mel, DEFAULTS.trim, mel_filters(DEFAULTS.mel))

    def make(seed=0, **changes):
        torch.manual_seed(seed)
        model, energy = EdenTTS(TINY.acoustic.model, DEFAULTS.mel, 8, 1), EnergyWeights.compute(range(1, 40), 0.2)
        config = replace(TINY.acoustic.training, **changes)
        return EdenTask(model, FeatureStore(folder), energy, examples[8:], examples[:8], TINY.acoustic.loss, config)

    return make


def train(task, checkpoint, seed=0, hardware=CPU):
    trainer = Trainer(task, seed, hardware, checkpoint)
    list(trainer.run())
    return trainer


@pytest.mark.parametrize("seed", range(3))
def test_planted_durations_are_learned(make_task, tmp_path, seed):
    task = make_task(seed, steps=200)
    train(task, tmp_path / "checkpoint", seed)
    for example in task.validation:
        output, planted = task.model(task.batch_of([example])), STEPS_OF_TOKEN[example.tokens]
        assert np.abs(output.durations[0, : len(planted)].detach().numpy() - planted).mean() < 0.4
        assert task.model.speak(torch.tensor(example.tokens), 0, 1.0)[0].shape[1] == pytest.approx(
            2 * planted.sum(), abs=6
        )


def test_padding_changes_nothing_and_durations_fill_the_clip(make_task):
    task = make_task()
    task.prepare()
    task.model.eval()
    short, *_, long = sorted(task.train, key=lambda example: task.store.frames[example.recording])
    alone, together = task.model(task.batch_of([short])), task.model(task.batch_of([short, long]))
    frames = task.store.frames[short.recording]
    torch.testing.assert_close(alone.mel[0, :frames], together.mel[0, :frames], atol=1e-4, rtol=0)
    assert together.durations[0].sum().item() == pytest.approx(frames / 2, abs=1e-3)


def test_training_reads_the_stored_energy_weights(make_task):
    task = make_task()
    task.model.eval()
    before = task.losses(task.batch_of(task.validation))["mel"]
    task.energy = EnergyWeights.compute(range(1, 40), 0.05)
    after = task.losses(task.batch_of(task.validation))["mel"]
    assert before != after
    after.backward()
    assert task.model.mel_encoder.enter.weight.grad.abs().sum() > 0


def test_a_resumed_run_equals_an_unbroken_one_and_another_seed_does_not(make_task, tmp_path):
    whole = train(make_task(steps=60), tmp_path / "whole")
    list(itertools.islice(Trainer(make_task(steps=60), 0, CPU, tmp_path / "broken").run(), 37))
    resumed = Trainer(make_task(steps=60), 0, CPU, tmp_path / "broken")
    assert len(list(resumed.run())) == 60 - 25
    assert resumed.history == whole.history
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), atol=0, rtol=0)
    assert train(make_task(steps=60), tmp_path / "other", seed=1).history != whole.history


def test_nan_is_never_saved(make_task, tmp_path):
    task = make_task()
    task.model.to_frames.bias.data.fill_(torch.nan)
    with pytest.raises(InputError, match="diverged"):
        train(task, tmp_path / "checkpoint")
    assert not (tmp_path / "checkpoint").exists()


def test_bf16_learns_as_fp32_does(make_task, tmp_path):
    full = train(make_task(steps=25), tmp_path / "full").history[-1]
    half = train(make_task(steps=25), tmp_path / "half", hardware=HardwareConfig("cpu", "bf16")).history[-1]
    assert half != full
    assert half["val_total_loss"] == pytest.approx(full["val_total_loss"], rel=0.1)


@pytest.mark.parametrize("native", [False, True])
def test_bf16_is_picked_only_with_its_instructions(monkeypatch, native):
    assert {"avx512_bf16", "bf16"} & torch.cpu.get_capabilities().keys()
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "avx512_bf16": native})
    assert uses_bf16(HardwareConfig("auto", "auto"), torch.device("cpu")) == native


def test_orthogonalizing_evens_singular_values_and_keeps_directions():
    matrices = torch.randn(3, 32, 96, generator=torch.Generator().manual_seed(0)) * 1e-4
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    core = left.mT @ orthogonalize(matrices) @ right.mT
    torch.testing.assert_close(core, 0.95 * torch.eye(32).expand(3, -1, -1), atol=0.3, rtol=0)
    assert orthogonalize(torch.zeros(1, 4, 8)).eq(0).all()


@given(st.lists(st.integers(1, 500), min_size=1), st.integers(64, 2000))
def test_an_epoch_holds_each_clip_once_within_the_budget(lengths, budget):
    frames = np.array(lengths)
    groups = group_by_length(frames, budget, np.random.default_rng(0))
    assert sorted(itertools.chain(*groups)) == list(range(len(frames)))
    assert all(len(group) == 1 or frames[group].max() * len(group) <= budget for group in groups)


def test_contrast_undoes_a_planted_blur_for_its_own_speaker_only():
    real = torch.randn(4000, 80, generator=torch.Generator().manual_seed(0)) - 4
    basis, contrast = cepstral_basis(80), Contrast(2, 80)
    blurred = ((real + 4) @ basis * torch.linspace(1, 0.6, 80)) @ basis.T - 4
    contrast.calibrate(1, real, blurred)
    torch.testing.assert_close(contrast(blurred, 1), real, atol=0.05, rtol=0)
    torch.testing.assert_close(contrast(blurred, 0), blurred, atol=1e-3, rtol=0)

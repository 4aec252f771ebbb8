"""The network, in the `fast` preset's form and in the paper's."""

import importlib.util
from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import DEFAULTS, ROOT
from hypothesis import given
from hypothesis import strategies as st
from toy_language import BOTH, LOG_PITCH_OF_TOKEN, SMALL_PAPER, STEPS_OF_TOKEN, batch_of, toy_task, train

from edentts.model.audio.scales import cepstral_basis
from edentts.model.eden.contrast import Contrast
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.mismatch import mismatches
from edentts.model.eden.network import EdenTTS
from edentts.model.layers.primitives import Convolution, Dropout
from edentts.model.speaking.request import Request
from edentts.model.speaking.torch_engine import TorchEngine
from edentts.model.vocoder.network import Vocoder

both = pytest.mark.parametrize("settings", BOTH.values(), ids=BOTH)


@pytest.mark.parametrize("seed", range(3))
def test_planted_durations_are_learned(toy_store, tmp_path, seed):
    task = toy_task(toy_store, seed=seed, steps=200)
    train(task, tmp_path / "checkpoint", seed)
    for example in task.validation:
        output, planted = task.model(batch_of(task, [example])), STEPS_OF_TOKEN[example.tokens]
        assert np.abs(output.durations[0, : len(planted)].detach().numpy() - planted).mean() < 0.4
        mel = task.model.speak(torch.tensor(example.tokens).long()[None], torch.tensor([0]))[0]
        assert mel.shape[1] == pytest.approx(2 * planted.sum(), abs=6)


def test_planted_wrong_transcripts_rank_first(toy_store, tmp_path):
    task = toy_task(toy_store, steps=200)
    task.train = [each._replace(tokens=each.tokens[::-1].copy()) for each in task.train[:4]] + task.train[4:]
    train(task, tmp_path / "checkpoint")
    assert set(np.argsort(-mismatches(task, task.train, torch.device("cpu")))[:4]) == {0, 1, 2, 3}


def test_the_papers_losses_alone_find_durations_and_pitch_is_read_out_after(toy_store, tmp_path):
    task = toy_task(toy_store, SMALL_PAPER, steps=300)
    assert train(task, tmp_path / "checkpoint").history[-1].keys() == {
        "step",
        *(f"{split}_{name}_loss" for split in ("train", "val") for name in ("total", "mel", "duration")),
    }
    batch = batch_of(task, task.validation)
    with torch.no_grad():
        output = task.model(batch)
    planted = 2 * STEPS_OF_TOKEN[batch.tokens[batch.token_mask]]
    assert np.corrcoef(output.durations[batch.token_mask], planted)[0, 1] > 0.8
    missed = (output.decoded.log_pitch - batch.log_pitch)[batch.step_mask].abs().mean()
    assert missed < 0.4 * LOG_PITCH_OF_TOKEN.std()


@both
def test_padding_changes_nothing_and_durations_sum_to_the_frames(toy_store, settings):
    task = toy_task(toy_store, settings)
    task.model.eval()
    short, *_, long = sorted(task.train, key=task.frames)
    batch, frames, tokens = batch_of(task, [short, long]), task.frames(short), len(short.tokens)
    batch.mel[0, frames:], batch.tokens[0, tokens:] = 9, 7
    alone, together = task.model(batch_of(task, [short])), task.model(batch)
    for ours, theirs, length in [
        (alone.decoded.mels[-1], together.decoded.mels[-1], frames),
        (alone.predicted_log_durations, together.predicted_log_durations, tokens),
    ]:
        torch.testing.assert_close(ours[0, :length], theirs[0, :length], atol=1e-4, rtol=0)
    totals = together.durations.sum(1) * settings.model.frames_per_step
    assert totals.tolist() == pytest.approx([frames, task.frames(long)], abs=1e-3)


@both
def test_the_padding_that_a_gpu_speaks_with_changes_nothing(toy_store, settings):
    vocoder = Vocoder(DEFAULTS.presets["tiny"].vocoder.model, DEFAULTS.mel)
    model = toy_task(toy_store, settings).model
    model.to_log_duration.bias.data.fill_(2)
    engine, request = (
        TorchEngine(model, vocoder, torch.device("cpu")),
        Request([3, 1, 4, 1, 5], 0, np.ones(5, np.float32)),
    )
    exact = engine.spectrogram(request)
    engine.shape_multiple = 32
    np.testing.assert_allclose(engine.spectrogram(request), exact, atol=1e-4)


@both
def test_the_mel_loss_reaches_the_mel_encoder_through_the_stored_weights(toy_store, settings):
    task = toy_task(toy_store, settings)
    task.model.eval()
    before = task.losses(batch_of(task, task.validation))["mel"]
    task.energy = EnergyWeights.compute(range(1, 70), 0.05)
    after = task.losses(batch_of(task, task.validation))["mel"]
    assert before != after
    after.backward()
    assert all(parameter.grad.abs().sum() > 0 for parameter in task.model.mel_encoder.parameters())


def test_plain_attention_ignores_the_weights_and_the_guided_loss_counts_what_strays(toy_store):
    plain = replace(SMALL_PAPER.model, attention="plain")
    task = toy_task(toy_store, replace(SMALL_PAPER, model=plain, loss=replace(SMALL_PAPER.loss, guided=1)))
    batch = batch_of(task, task.train[:1])
    guidance, losses = task.model.eval().guide(batch), task.losses(batch)
    tokens, frames = len(task.train[0].tokens), task.frames(task.train[0])
    guided = guidance.energies[0, :tokens, :frames].softmax(0)
    torch.testing.assert_close(guidance.guided[0, :tokens, :frames], guided)
    penalty = 1 - (-((torch.linspace(0, 1, tokens)[:, None] - torch.linspace(0, 1, frames)) ** 2) / 0.08).exp()
    assert losses["guided"].item() == pytest.approx((guided * penalty).sum().item() / frames, abs=1e-3)


def test_the_loss_and_its_gradient_equal_a_plain_implementations(toy_store):
    spec = importlib.util.spec_from_file_location("plain_eden", ROOT / "benchmarks" / "plain_eden.py")
    spec.loader.exec_module(plain_eden := importlib.util.module_from_spec(spec))
    task = toy_task(toy_store, SMALL_PAPER)
    ours, batch = task.model.eval(), batch_of(task, task.validation)
    theirs = plain_eden.PlainEden(ours).eval()
    losses = task.losses(batch)["total"], theirs(batch, plain_eden.dense_weights(batch, 0.2))
    torch.testing.assert_close(*losses)
    sum(losses).backward()
    torch.testing.assert_close(ours.symbol_table.weight.grad, theirs.net.symbol_table.weight.grad, atol=1e-4, rtol=0)


def test_the_paper_preset_has_the_papers_size():
    with torch.device("meta"):
        model = EdenTTS(DEFAULTS.presets["paper"].acoustic.model, DEFAULTS.mel, 40, 1)

    def size(module):
        return sum(parameter.numel() for parameter in module.parameters())

    assert size(model.text_encoder) == pytest.approx(6 * 384 * (4 * 384 + 10 * 1024) + 512 * 384, rel=0.002)
    assert size(model.mel_encoder) == pytest.approx(512 * (3 * 5 * 512 + 80), rel=0.002)
    assert size(model.decoder) == pytest.approx(512 * (6 * 5 * 512 + 512 + 80 + 5 * (3 * 512 + 2 * 80)), rel=0.002)


@given(st.integers(1, 12), st.sampled_from([1, 3, 9]))
def test_the_cpus_convolution_equals_the_gpus(length, kernel):
    torch.manual_seed(0)
    layer, x = Convolution(4, 6, kernel), torch.randn(2, length, 4, requires_grad=True)
    results = layer.multiply(x), layer.convolve(x)
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(each.square().sum(), [x, layer.weight]) for each in results))


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = Dropout(rate)(torch.ones(3, 33_333))
    assert (dropped == 0).float().mean().item() == pytest.approx(rate, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


def test_contrast_undoes_a_planted_blur_for_its_own_speaker_only():
    real = torch.randn(4000, 80, generator=torch.Generator().manual_seed(0)) - 4
    basis, contrast = cepstral_basis(80), Contrast(2, 80)
    blurred = ((real + 4) @ basis * torch.linspace(1, 0.6, 80)) @ basis.T - 4
    contrast.calibrate(1, real, blurred)
    untouched, restored = contrast(blurred.expand(2, -1, -1), torch.tensor([0, 1]))
    torch.testing.assert_close(restored, real, atol=0.05, rtol=0)
    torch.testing.assert_close(untouched, blurred, atol=1e-3, rtol=0)


def test_the_word_gap_lengthens_spaces_alone_and_is_stored():
    config, mel = replace(DEFAULTS.presets["tiny"].acoustic.model, word_gap=0.05), DEFAULTS.mel
    model, loaded = (EdenTTS(config, mel, 3, 1).eval() for _ in range(2))
    text = torch.tensor([[0, 1, 2, 1]]), torch.tensor([0]), torch.tensor([[True, True, True, False]])
    before = model.plan(*text)[1]
    model.mark_spaces(["a", " ", "b"])
    loaded.load_state_dict(model.state_dict())
    seconds = (loaded.plan(*text)[1] - before) * config.frames_per_step * mel.hop / mel.sample_rate
    assert seconds[0].tolist() == pytest.approx([0, 0.05, 0, 0], abs=1e-6)

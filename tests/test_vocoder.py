from dataclasses import replace

import numpy as np
import pytest
import soundfile
import torch
from builders import DEFAULTS, TINY, hum

from edentts.model.audio.mel import log_mel, mel_filters
from edentts.model.audio.pitch import log_pitch
from edentts.model.audio.recording import extract_features
from edentts.model.audio.shards import Features
from edentts.model.audio.store import FeatureStore, write_store
from edentts.model.training.loop import Trainer
from edentts.model.vocoder import synthesis
from edentts.model.vocoder.fourier import Fourier, MatrixFourier
from edentts.model.vocoder.network import Vocoder
from edentts.model.vocoder.task import VocoderTask

MEL = DEFAULTS.mel


def test_pulses_have_the_pitch_asked_for_and_unit_power():
    pulses = synthesis.Pulses(MEL)(torch.full((1, 100), 137.0).log())[0].numpy()
    np.testing.assert_allclose(np.exp(log_pitch(pulses, MEL)), 137, rtol=0.005)
    assert np.mean(pulses**2) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("fourier", [Fourier(256), MatrixFourier(256)])
def test_framing_and_overlap_add_cancel(fourier):
    noise = torch.randn(2, 20 * 256, generator=torch.Generator().manual_seed(0))
    restored = fourier.synthesize(*fourier.analyse(noise))
    torch.testing.assert_close(restored[:, 128:-128], noise[:, 128:-128], atol=1e-5, rtol=0)


def test_a_minimum_phase_filter_is_recovered_from_its_magnitude():
    response = torch.fft.rfft(torch.tensor([1, -0.9, 0.3]), 1024)
    torch.testing.assert_close(synthesis.minimum_phase(response.abs().log()), response.angle(), atol=1e-4, rtol=0)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_training_brings_the_sound_closer(tmp_path, precision):
    clips = {}
    for hertz in (110, 130, 150):
        soundfile.write(tmp_path / "clip.wav", hum(hertz, 1), 22050)
        clips[str(hertz)] = extract_features(tmp_path / "clip.wav", MEL, DEFAULTS.trim)
    write_store(tmp_path, clips.items(), MEL, DEFAULTS.trim, mel_filters(MEL))
    torch.manual_seed(0)
    config = TINY.vocoder.training
    task = VocoderTask(Vocoder(TINY.vocoder.model, MEL), FeatureStore(tmp_path), ["110", "150"], ["130"], config)
    task.prepare()
    trainer = Trainer(task, 0, replace(DEFAULTS.hardware, device="cpu", precision=precision), tmp_path / "checkpoint")
    untrained = task.losses(task.collate(task.validation_batch(), task.validation_batch()))["mel"].item()
    list(trainer.run())
    assert trainer.history[-1]["val_mel_loss"] < 0.6 * untrained


def test_noise_is_learned_as_noise(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.1, 200 * MEL.hop).astype(np.float32)
    clip = Features(hiss, log_mel(hiss, MEL), np.full(200, np.log(105), np.float32))
    write_store(tmp_path, [("hiss", clip)], MEL, DEFAULTS.trim, mel_filters(MEL))
    torch.manual_seed(0)
    config = replace(TINY.vocoder.training, steps=100)
    task = VocoderTask(Vocoder(TINY.vocoder.model, MEL), FeatureStore(tmp_path), ["hiss"], ["hiss"], config)
    task.prepare()
    list(Trainer(task, 0, replace(DEFAULTS.hardware, device="cpu"), tmp_path / "checkpoint").run())
    made = task.model(torch.tensor(clip.mel)[None], torch.tensor(clip.log_pitch)[None])[0].detach().numpy()
    period = MEL.sample_rate // 105
    assert np.corrcoef(made[:-period], made[period:])[0, 1] < 0.3


@pytest.mark.parametrize(("noise_level", "is_cleaned"), [(-1.0, True), (1.0, False)])
def test_purity_lowers_only_noise_that_is_under_the_pulses(noise_level, is_cleaned):
    samples, period = hum(105, 1)[: 80 * MEL.hop], MEL.sample_rate // 105
    inputs = torch.tensor(log_mel(samples, MEL))[None], torch.full((1, 80), 105.0).log()
    noise = []
    for purity in (0, 1):
        vocoder = Vocoder(replace(TINY.vocoder.model, purity=purity), MEL)
        vocoder.to_corrections.bias.data[TINY.vocoder.model.envelope_bands :] = noise_level
        made = vocoder(*inputs)[0].detach().numpy()[1000:-1000]
        noise.append(np.std(made[period:] - made[:-period]))
    assert noise[1] / noise[0] == pytest.approx(np.exp(-1) if is_cleaned else 1, abs=0.02)

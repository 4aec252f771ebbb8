"""A GPU does what a CPU does."""

import copy
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import DEFAULTS, ROOT, TINY, hum
from hifigan_builders import FRAMES, make_hifigan
from pydantic import TypeAdapter
from toy_language import BOTH, CPU, EXAMPLES, gradients, toy_task, train

from edentts.model.audio.mel import log_mel, mel_filters
from edentts.model.audio.store import Features, FeatureStore, write_store
from edentts.model.errors import InputError
from edentts.model.recognizer import config as recognizer
from edentts.model.recognizer.network import CommandNetwork
from edentts.model.recognizer.task import Command, CommandTask
from edentts.model.speaking.models import fold_weight_norm
from edentts.model.speaking.request import Request
from edentts.model.speaking.torch_engine import TorchEngine
from edentts.model.training.loop import Trainer
from edentts.model.vocoder.hifigan_files import find_generator
from edentts.model.vocoder.hifigan_weights import load_hifigan
from edentts.model.vocoder.network import Vocoder
from edentts.model.vocoder.task import VocoderTask
from edentts.stages.params import CommandParams, read_yaml

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
GPU = replace(CPU, device="cuda")
PRECISIONS = ["fp32", "bf16", "fp16"]


def hum_store(folder, mel, pitches):
    sounds = {str(hertz): hum(hertz, 1, mel.sample_rate) for hertz in pitches}
    frames = mel.sample_rate // mel.hop
    clips = [
        (hertz, Features(sound[: frames * mel.hop], log_mel(sound, mel), np.full(frames, np.log(int(hertz)))))
        for hertz, sound in sounds.items()
    ]
    write_store(folder, clips, mel, DEFAULTS.trim, mel_filters(mel))
    return FeatureStore(folder)


def vocoder_task(folder):
    torch.manual_seed(0)
    store, model = hum_store(folder, DEFAULTS.mel, (110, 130, 150)), Vocoder(TINY.vocoder.model, DEFAULTS.mel)
    task = VocoderTask(model, store, ["110", "150"], ["130"], TINY.vocoder.training)
    task.prepare()
    return task


def final_loss(trainer):
    return trainer.history[-1]["val_total_loss"]


@pytest.mark.parametrize("preset", BOTH)
def test_gradients(toy_store, preset):
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        found, expected = (gradients(toy_store, preset, 9, 200, hardware) for hardware in (GPU, CPU))
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-2, check_device=False)


@pytest.mark.parametrize("preset", BOTH)
@pytest.mark.parametrize(
    "changes", [*({"precision": each} for each in PRECISIONS), {"precision": "bf16", "compile": "always"}], ids=str
)
def test_eden_learns(toy_store, tmp_path, preset, changes):
    found, expected = (
        final_loss(train(toy_task(toy_store, BOTH[preset]), tmp_path / hardware.device, hardware=hardware))
        for hardware in (replace(GPU, **changes), CPU)
    )
    assert found == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_vocoder_learns(tmp_path, precision):
    found, expected = (
        final_loss(train(vocoder_task(tmp_path / hardware.device), tmp_path / hardware.device / "pt", 0, hardware))
        for hardware in (replace(GPU, precision=precision), CPU)
    )
    assert found == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("variant", recognizer.VARIANTS, ids=str)
def test_a_recognizer_learns(tmp_path, variant):
    settings = TypeAdapter(CommandParams).validate_python(read_yaml(ROOT / "stages/commands/settings.yaml")["commands"])
    torch.manual_seed(0)
    store, network = (
        hum_store(tmp_path, recognizer.MEL, (100, 400)),
        CommandNetwork(settings.model, variant, ["a", "b"]),
    )
    commands = [Command("100", 1), Command("400", 2)]
    task = CommandTask(network, store, commands, commands, replace(settings.training, steps=100))
    train(task, tmp_path / "checkpoint", hardware=replace(GPU, precision="auto"))
    assert network.hear(task.collate(commands, commands).mel).probabilities.argmax(1).tolist() == [1, 2]


@pytest.mark.parametrize(("first", "second"), [(GPU, GPU), (GPU, CPU), (CPU, GPU)], ids=["gpu", "to cpu", "to gpu"])
def test_training_resumes_on_either_device(toy_store, tmp_path, first, second):
    list(itertools.islice(Trainer(toy_task(toy_store), 0, first, tmp_path / "broken").run(), 80))
    resumed = Trainer(toy_task(toy_store), 0, second, tmp_path / "broken")
    assert len(list(resumed.run())) == 25
    assert final_loss(resumed) == pytest.approx(final_loss(train(toy_task(toy_store), tmp_path / "whole")), rel=0.2)


def test_too_large_a_batch_is_refused_before_the_first_step(toy_store, tmp_path):
    task = toy_task(toy_store, batch=10**6)
    task.train = list(task.train) * 200
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 200e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.get_device_properties().total_memory)
    try:
        with pytest.raises(InputError, match=r"set hardware\.frames_at_once to"):
            Trainer(task, 0, replace(GPU, frames_at_once=10**6), tmp_path / "checkpoint")
        Trainer(task, 0, replace(GPU, frames_at_once=1000), tmp_path / "checkpoint")
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize("preset", BOTH)
def test_speech_alone_in_batches_and_from_threads(toy_store, tmp_path, preset):
    models = [
        train(task, tmp_path / name).task.model
        for name, task in {
            "acoustic": toy_task(toy_store, BOTH[preset]),
            "voc": vocoder_task(tmp_path / "hums"),
        }.items()
    ]
    fold_weight_norm(models[0])  # copies of a weight-normed layer share their class
    gpu, cpu = (TorchEngine(*copy.deepcopy(models), torch.device(name)) for name in ("cuda", "cpu"))
    texts = [np.tile(example.tokens, 1 + number % 6).tolist() for number, example in enumerate(EXAMPLES[:24])]
    requests = [Request(tokens, 0, np.ones(len(tokens), np.float32)) for tokens in texts]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda request: next(gpu.speak([request])), requests))
    for request, expected, *found in zip(requests, cpu.speak(requests), alone, gpu.speak(requests), strict=True):
        assert np.abs(gpu.spectrogram(request) - cpu.spectrogram(request)).mean() < 0.01
        # The least difference in pitch moves the later pulses, so the sounds are compared as spectra.
        for samples in found:
            assert np.abs(log_mel(samples, DEFAULTS.mel) - log_mel(expected, DEFAULTS.mel)).mean() < 0.1


def test_hifigan(toy_store, tmp_path):
    expected = make_hifigan(tmp_path)[0].numpy()
    hifigan = load_hifigan(find_generator(str(tmp_path)), DEFAULTS.mel)
    engine = TorchEngine(toy_task(toy_store).model, hifigan, torch.device("cuda"))
    np.testing.assert_allclose(engine.vocode(FRAMES[0].numpy(), np.zeros(FRAMES.shape[1])), expected, atol=0.01)

"""Checks and times the `paper` preset beside its plain baseline, taking turns in one run, on a GPU if there is one.

Usage: python benchmarks/paper.py [--clips N] [--steps N] [--threads N]

The clips are noise with LJ Speech's lengths: speed does not depend on what is said. A failed check ends it.
"""

import argparse
import copy
import itertools
import json
import math
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from plain_eden import PlainEden, dense_weights

from edentts.model.audio.mel import mel_filters
from edentts.model.audio.store import Features, FeatureStore, write_store
from edentts.model.eden.batches import Example
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.network import EdenTTS
from edentts.model.eden.task import EdenTask
from edentts.model.speaking.request import Request
from edentts.model.speaking.torch_engine import TorchEngine
from edentts.model.training.feeding import to_device
from edentts.model.training.hardware import pick_device
from edentts.model.training.loop import Trainer
from edentts.model.vocoder.network import Vocoder
from edentts.stages.params import Params, load_params

SYMBOLS, CHARACTERS_A_SECOND = 40, 15.2
LJ_MEAN_SECONDS, SENTENCE_SECONDS, SPEAKING_RUNS = 6.57, 8.7, 20
WARM_UP_STEPS = {"cpu": 1, "cuda": 20}


def _task(params: Params, clips: int, folder: Path) -> EdenTask:
    random, mel, settings = np.random.default_rng(0), params.mel, params.presets["paper"].acoustic
    seconds = 1.1 + 9 * random.beta(2, 1.29, 10 * clips)
    frames = (seconds * mel.sample_rate / mel.hop).astype(int).tolist()
    noise = (Features(np.zeros(n * mel.hop), random.normal(-5, 2, (n, mel.bands)), np.full(n, 5.0)) for n in frames)
    write_store(folder, ((str(n), each) for n, each in enumerate(noise)), mel, params.trim, mel_filters(mel))
    tokens = [random.integers(SYMBOLS, size=round(length * CHARACTERS_A_SECOND)) for length in seconds]
    examples = [Example(str(number), each, 0) for number, each in enumerate(tokens)]
    energy = EnergyWeights.compute([*frames, *map(len, tokens)], params.energy.g)
    torch.manual_seed(0)
    model, config = EdenTTS(settings.model, mel, SYMBOLS, 1), replace(settings.training, batch=clips)
    model.to_log_duration.bias.data.fill_(math.log1p(frames[0] / len(tokens[0])))
    return EdenTask(model, FeatureStore(folder), energy, examples, examples[:4], settings.loss, config)


def _seconds(work: Callable[[], object], device: torch.device) -> float:
    began = time.perf_counter()
    work()
    torch.get_device_module(device).synchronize()
    return time.perf_counter() - began


def _training(task: EdenTask, plain: PlainEden, params: Params, steps: int, folder: Path) -> dict[str, object]:
    trainer = Trainer(task, 0, params.hardware, folder / "checkpoint")
    device, optimizer = trainer.device, torch.optim.Adam(plain.parameters(), task.config.learning_rate)
    warm_up = WARM_UP_STEPS[device.type]
    batches = list(itertools.islice(task.training_batches(0, 0), warm_up + steps))
    # The baseline is spared reading its batches and weight files.
    made = [(batch := task.collate(each, each), dense_weights(batch, params.energy.g)) for each in batches]
    with torch.no_grad():
        ours = trainer.objective.eval()(made[0][0])["total"]
        theirs = plain.eval()(to_device(made[0][0], device), made[0][1].to(device))
    torch.testing.assert_close(ours, theirs, rtol=0.02, atol=0)
    plain.train()
    fed, plain_fed = trainer.feeder.ahead(task.training_batches(0, 0)), iter(made)

    def tuned(count: int) -> None:
        for _ in range(count):
            trainer.train_on(next(fed))

    def baseline(count: int) -> None:
        for batch, weights in itertools.islice(plain_fed, count):
            plain(to_device(batch, device), weights.to(device)).backward()
            optimizer.step()
            optimizer.zero_grad()

    def unsynchronized(count: int) -> None:
        torch.cuda.set_sync_debug_mode("error")
        tuned(count)
        torch.cuda.set_sync_debug_mode("default")

    for work in (tuned, baseline):
        _seconds(lambda: work(warm_up), device)  # noqa: B023
    systems = {"edentts": unsynchronized if device.type == "cuda" else tuned, "baseline": baseline}
    clock, turn = dict.fromkeys(systems, 0.0), steps if device.type == "cuda" else 1
    for _, (name, work) in itertools.product(range(steps // turn), systems.items()):
        clock[name] += _seconds(lambda: work(turn), device)  # noqa: B023
    audio = sum(map(task.frames, itertools.chain(*batches[warm_up:]))) * params.mel.hop / params.mel.sample_rate
    paper = params.presets["paper"].acoustic.training
    return {
        "precision": trainer.precision,
        "audio_seconds_a_second": {name: round(audio / seconds, 1) for name, seconds in clock.items()},
        "lead": round(clock["baseline"] / clock["edentts"], 2),
        "hours_for_the_paper": round(paper.steps * paper.batch * LJ_MEAN_SECONDS * clock["edentts"] / audio / 3600, 1),
    }


def _speaking(model: EdenTTS, params: Params, device: torch.device) -> dict[str, object]:
    plain, own = PlainEden(model).to(device).eval(), params.presets["tiny"].vocoder
    assert own
    engine = TorchEngine(model, Vocoder(own.model, params.mel), device)
    tokens = np.random.default_rng(0).integers(SYMBOLS, size=round(SENTENCE_SECONDS * CHARACTERS_A_SECOND)).tolist()
    plainly = Request(tokens, 0, np.ones(len(tokens), np.float32))
    scale = SENTENCE_SECONDS * params.mel.sample_rate / params.mel.hop / float(engine.durations(plainly).sum())
    systems: dict[str, Callable[[], np.ndarray]] = {
        "edentts": lambda: engine.spectrogram(plainly._replace(scales=plainly.scales * scale)),
        "baseline": lambda: plain.speak(torch.tensor(tokens, device=device), scale).cpu().numpy(),
    }
    with torch.no_grad(), torch.nn.utils.parametrize.cached():
        ours, theirs = (speak()[:700].ravel() for speak in systems.values())
        assert np.corrcoef(ours, theirs)[0, 1] > 0.98, "the two mels differ"
        runs = [{name: _seconds(speak, device) for name, speak in systems.items()} for _ in range(SPEAKING_RUNS + 2)]
    means = {name: 1000 * statistics.mean(run[name] for run in runs[2:]) for name in systems}
    return {
        "precision": engine.precision,
        "milliseconds": {name: round(mean, 2) for name, mean in means.items()},
        "lead": round(means["baseline"] / means["edentts"], 2),
    }


def main() -> None:
    params = load_params(Path(__file__).parents[1] / "params.yaml")
    device = pick_device(params.hardware)
    on_gpu = device.type == "cuda"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=96 if on_gpu else 16, help="in a batch")
    parser.add_argument("--steps", type=int, default=50 if on_gpu else 4)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    with tempfile.TemporaryDirectory() as folder:
        task = _task(params, arguments.clips, Path(folder))
        untrained = copy.deepcopy(task.model)
        report = {
            "device": torch.cuda.get_device_name(device) if on_gpu else f"cpu, {arguments.threads} threads",
            "parameters": sum(parameter.numel() for parameter in untrained.parameters()),
            "training": _training(task, PlainEden(untrained).to(device), params, arguments.steps, Path(folder)),
            "text_to_mel": _speaking(untrained, params, device),
        }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()

import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import DEFAULTS, TINY
from hypothesis import given
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode
from toy_language import BOTH, CPU, SMALL_PAPER, gradients, toy_task, train

from edentts.model.eden.batches import group_by_length
from edentts.model.errors import InputError
from edentts.model.training import hardware
from edentts.model.training.feeding import Feeder, split
from edentts.model.training.loop import Trainer
from edentts.model.training.muon import orthogonalize
from edentts.model.training.optimizer import learning_rate


@pytest.mark.parametrize("changes", [{}, {"settings": SMALL_PAPER, "optimizer": "adam"}], ids=BOTH)
def test_a_resumed_run_equals_an_unbroken_one_and_another_seed_does_not(toy_store, tmp_path, changes):
    def task():
        return toy_task(toy_store, steps=40, **changes)

    whole = train(task(), tmp_path / "whole")
    list(itertools.islice(Trainer(task(), 0, CPU, tmp_path / "broken").run(), 37))
    resumed = Trainer(task(), 0, CPU, tmp_path / "broken")
    assert len(list(resumed.run())) == 40 - 25
    assert resumed.history == whole.history
    torch.testing.assert_close(resumed.task.model.state_dict(), whole.task.model.state_dict(), atol=0, rtol=0)
    assert train(task(), tmp_path / "other", seed=1).history != whole.history


def test_nan_is_never_saved(toy_store, tmp_path):
    task = toy_task(toy_store)
    task.model.decoder.to_frames.bias.data.fill_(torch.nan)
    with pytest.raises(InputError, match="diverged"):
        train(task, tmp_path / "checkpoint")
    assert not (tmp_path / "checkpoint").exists()


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_half_precision_learns_as_fp32_does(toy_store, tmp_path, precision):
    full = train(toy_task(toy_store, steps=40), tmp_path / "full").history[-1]
    half = train(toy_task(toy_store, steps=40), tmp_path / "half", hardware=replace(CPU, precision=precision))
    assert half.history[-1] != full
    assert half.history[-1]["val_total_loss"] == pytest.approx(full["val_total_loss"], rel=0.15)


@pytest.mark.parametrize(("native", "precision"), [(False, "fp32"), (True, "bf16")])
def test_a_cpu_gets_bf16_only_with_its_instructions(monkeypatch, native, precision):
    assert {"avx512_bf16", "bf16"} & torch.cpu.get_capabilities().keys()
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "avx512_bf16": native})
    assert hardware.fastest_precision(torch.device("cpu")) == precision


@pytest.mark.parametrize(("generation", "precision"), [(6, "fp32"), (7, "fp16"), (9, "bf16")])
def test_a_gpu_gets_what_its_tensor_cores_have(monkeypatch, generation, precision):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (generation, 0))
    assert hardware.fastest_precision(torch.device("cuda")) == precision


@pytest.mark.parametrize("preset", BOTH)
def test_a_batch_taken_in_parts_has_the_same_gradients(toy_store, preset):
    torch.testing.assert_close(
        gradients(toy_store, preset, 9, 100), gradients(toy_store, preset, 9, 10**4), atol=1e-4, rtol=1e-3
    )


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_the_papers_step_never_reads_from_the_device(toy_store, tmp_path, precision):
    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), options=None):
            tags.update(operation.tags)
            return operation(*arguments, **options or {})

    task, tags = toy_task(toy_store, SMALL_PAPER, optimizer="adam"), set()
    trainer = Trainer(task, 0, replace(CPU, precision=precision), tmp_path / "checkpoint")
    parts = trainer.feeder.parts(task.validation)
    with Watch():
        loss = trainer.train_on(parts)["total"]
        assert not tags & {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
        loss.item()
    assert torch.Tag.data_dependent_output in tags


def test_batches_made_ahead_keep_their_order(toy_store):
    task = toy_task(toy_store)
    feeders = [Feeder(task, torch.device(name), 500, 0, 1) for name in ("cpu", "meta")]
    direct, ahead = (list(itertools.islice(feeder.ahead(task.training_batches(0, 3)), 9)) for feeder in feeders)
    torch.testing.assert_close(direct, ahead)


def test_too_large_a_batch_is_refused_before_the_first_step(toy_store, tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "memory_bytes", lambda _: 5 * 10**6)
    task = toy_task(toy_store, batch=4000)
    with pytest.raises(InputError, match=r"set hardware\.frames_at_once to 19\d\d"):
        Trainer(task, 0, CPU, tmp_path / "checkpoint")
    Trainer(task, 0, replace(CPU, frames_at_once=200), tmp_path / "checkpoint")


def test_the_papers_rate_is_constant():
    paper = DEFAULTS.presets["paper"].acoustic.training
    assert {learning_rate(paper, step) for step in (0, 1000, 149_999)} == {1e-4}


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_orthogonalizing_evens_singular_values_and_keeps_directions(dtype):
    matrices = torch.randn(3, 32, 96, generator=torch.Generator().manual_seed(0)) * 1e-4
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    core = left.mT @ orthogonalize(matrices, dtype).float() @ right.mT
    torch.testing.assert_close(core, 0.95 * torch.eye(32).expand(3, -1, -1), atol=0.3, rtol=0)
    assert orthogonalize(torch.zeros(1, 4, 8), dtype).eq(0).all()


@given(st.lists(st.integers(1, 500), min_size=1), st.integers(64, 2000))
def test_an_epoch_and_its_parts_hold_each_clip_once_within_the_budget(lengths, budget):
    frames, config = np.array(lengths), replace(TINY.acoustic.training, batch=budget)
    for groups in (
        group_by_length(frames, config, np.random.default_rng(0)),
        split(range(len(frames)), frames.__getitem__, budget),
    ):
        assert sorted(itertools.chain(*groups)) == list(range(len(frames)))
        assert all(len(group) == 1 or frames[group].max() * len(group) <= budget for group in groups)


def test_the_papers_batches_count_clips():
    paper, random = DEFAULTS.presets["paper"].acoustic.training, np.random.default_rng(0)
    assert sorted(map(len, group_by_length(random.integers(90, 870, 200), paper, random))) == [8, 96, 96]

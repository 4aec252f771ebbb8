import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import ROOT
from command_builders import command
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from edentts.model.recognizer.attention import Attention
from edentts.model.recognizer.clips import loudest_second
from edentts.model.recognizer.config import FRAMES, MEL, VARIANTS, Variant
from edentts.model.recognizer.decoder import Decoder
from edentts.model.recognizer.heads import SpellingHead
from edentts.model.recognizer.network import CommandNetwork
from edentts.stages.commands.examples import Marks
from edentts.stages.compare_recognizers import figures_of
from edentts.stages.params import CommandParams, read_yaml

MODEL = TypeAdapter(CommandParams).validate_python(read_yaml(ROOT / "stages/commands/settings.yaml")["commands"]).model


@pytest.mark.parametrize("score", ["dot", "general", "concat"])
def test_scores_follow_their_formulas(score):
    torch.manual_seed(0)
    attention, state, memory = Attention(8, score, "global", 2), torch.randn(8), torch.randn(6, 8)
    if score == "concat":
        joint = torch.cat([attention.to_query.weight, attention.to_keys.weight], 1)
        hidden = [(joint @ torch.cat([state, each]) + attention.to_keys.bias).tanh() for each in memory]
        expected = torch.stack(hidden) @ attention.to_score[1].weight[0]
    else:
        expected = state @ (attention.to_keys.weight if score == "general" else torch.eye(8)) @ memory.T
    torch.testing.assert_close(attention(state[None], attention.to_keys(memory[None]), 0)[0], expected.softmax(0))


def test_a_monotonic_window_moves_with_the_decoder():
    attention = Attention(8, "dot", "monotonic", 2)
    for progress, seen in {0.25: [3, 4, 5, 6], 0.75: [13, 14, 15, 16]}.items():
        assert attention(torch.ones(1, 8), torch.ones(1, 20, 8), progress)[0].nonzero()[:, 0].tolist() == seen


def test_a_predictive_window_is_a_gaussian_about_a_learned_place():
    attention = Attention(8, "dot", "predictive", 2)
    torch.nn.init.zeros_(attention.to_position[0].weight)  # the middle
    weights = attention(torch.ones(1, 8), torch.ones(1, 20, 8), 0)[0]
    torch.testing.assert_close(weights[8:12], (-(torch.tensor([1.5, 0.5, 0.5, 1.5]) ** 2) / 2).exp() / 4)
    assert weights.count_nonzero() == 4
    weights[11].backward()
    assert attention.to_position[0].weight.grad.abs().sum() > 0


@pytest.mark.parametrize(("attention", "first_step_changed"), [("luong", 2), ("bahdanau", 3)])
def test_luong_looks_with_the_current_state_and_bahdanau_with_the_previous(attention, first_step_changed):
    torch.manual_seed(0)
    decoder, memory = Decoder(MODEL, Variant(attention, "ce")), torch.randn(1, 25, MODEL.width)
    before = decoder(memory)[1]
    decoder.step_inputs.data[2] += 1
    assert (decoder(memory)[1] != before)[0].any(1).nonzero()[0] == first_step_changed


def test_ctc_sums_every_path_of_a_word_and_spells_the_likeliest():
    torch.manual_seed(0)
    words = ["", "ab", "aa", "b"]
    head, outputs = SpellingHead(4, words, 2), 3 * torch.randn(1, 2, 4)
    slots, totals = head.characters(outputs)[0].exp(), {}
    paths = {path: slots[range(4), path].prod().item() for path in itertools.product(range(3), repeat=4)}

    def spelling(path):
        return "".join(" ab"[each] for place, each in enumerate(path) if each and path[place - 1 : place] != (each,))

    for path, chance in paths.items():
        totals[spelling(path)] = totals.get(spelling(path), 0) + chance
    assert head(outputs)[0].exp().tolist() == pytest.approx([totals[word] for word in words], rel=1e-4)
    assert head.spell(outputs) == [spelling(max(paths, key=paths.get))]


def test_all_four_start_from_the_same_encoder():
    def encoder(variant):
        torch.manual_seed(1)
        return CommandNetwork(MODEL, variant, ["yes", "no"]).encoder.state_dict()

    for variant in VARIANTS[1:]:
        torch.testing.assert_close(encoder(variant), encoder(VARIANTS[0]))


@pytest.mark.parametrize("score", ["dot", "general", "concat"])
@pytest.mark.parametrize("window", ["global", "monotonic", "predictive"])
def test_every_weight_of_every_luong_model_learns(score, window):
    network = CommandNetwork(replace(MODEL, luong_score=score, luong_window=window), VARIANTS[0], ["off", "no"])
    with torch.autocast("cpu", torch.bfloat16):
        outputs, _ = network(torch.randn(3, FRAMES, MEL.bands))
    network.head.losses(outputs, torch.arange(3)).sum().backward()
    assert all(0 < parameter.grad.abs().sum() < torch.inf for parameter in network.parameters())


@given(st.integers(0, 900), st.integers(0, 900), st.floats(1e-4, 4))
def test_silence_around_a_word_and_its_loudness_change_nothing(before, after, gain):
    samples = command("up", 300, rate=MEL.sample_rate)
    moved = gain * np.pad(samples, (before * MEL.hop, after * MEL.hop))
    np.testing.assert_allclose(loudest_second(moved), loudest_second(samples), atol=0.02)


def test_a_louder_click_or_thump_does_not_hide_the_word():
    word = command("up", 300, rate=MEL.sample_rate)
    noisy = np.pad(word, (4 * MEL.sample_rate, 0))
    noisy[800:1040] = np.random.default_rng(0).uniform(-1, 1, 240)
    noisy[12_000:13_600] = np.sin(np.arange(1600) * 2 * np.pi * 40 / MEL.sample_rate)
    np.testing.assert_allclose(loudest_second(noisy), loudest_second(word), atol=0.02)


def test_intervals_are_wilsons():
    marks = Marks(np.ones(100, int), np.arange(100) < 90, np.zeros(100), ["go"] * 80 + ["gu"] * 20)
    assert figures_of(marks, ["", "go"]) == {"accuracy": 90, "low": 82.56, "high": 94.48, "greedy_accuracy": 80}

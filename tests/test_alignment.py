import itertools

import numpy as np
import pytest
import torch
from builders import REFERENCE, needs_reference
from hypothesis import given
from hypothesis import strategies as st

from edentts.model.eden import alignment
from edentts.model.eden.energy import EnergyWeights


def weights_of(tokens, frames, g=0.2):
    energy = EnergyWeights.compute([tokens, frames], g)
    return energy.factor(tokens) @ energy.factor(frames).T


@given(st.integers(1, 200), st.integers(1, 900), st.sampled_from([0.02, 0.1, 0.2, 1.0]))
def test_energy_weights_follow_equation_3(tokens, frames, g):
    n, t = np.arange(tokens)[:, None] / max(tokens - 1, 1), np.arange(frames) / max(frames - 1, 1)
    np.testing.assert_allclose(weights_of(tokens, frames, g), np.exp(-((n - t) ** 2) / (2 * g**2)), atol=1e-3)


def test_energy_weights_for_a_corpus_like_lj_speech_are_small(tmp_path):
    frames = np.random.default_rng(0).integers(95, 870, 13_100)
    tokens = frames // 6
    EnergyWeights.compute([*frames, *tokens], 0.2).save(tmp_path / "weights")
    assert (tmp_path / "weights").stat().st_size < 0.01 * 4 * (frames * tokens).sum()
    loaded = EnergyWeights.load(tmp_path / "weights")
    np.testing.assert_array_equal(loaded.factor(100) @ loaded.factor(600).T, weights_of(100, 600))


@needs_reference
def test_equations_match_the_authors_code():
    given = {name: torch.from_numpy(array) for name, array in np.load(REFERENCE / "eden_alignment.npz").items()}
    tokens, frames = alignment.length_mask(given["text_lengths"], 11), alignment.length_mask(given["mel_lengths"], 48)
    weights = torch.zeros(2, 11, 48)
    for row, (n, t) in enumerate(zip(given["text_lengths"].tolist(), given["mel_lengths"].tolist(), strict=True)):
        weights[row, :n, :t] = torch.from_numpy(weights_of(n, t))
    guided = alignment.probabilities(
        alignment.log_attention(alignment.energies(given["text"], given["mel"]) * weights, tokens), tokens, frames
    )
    durations = alignment.extract_durations(guided)
    monotonic = alignment.monotonic_alignment(durations, tokens, 48, 0.2, offset=0) * frames[:, None]
    real = tokens[:, :, None] & frames[:, None]
    for name, ours in {"weights": weights, "guided": guided, "monotonic": monotonic}.items():
        torch.testing.assert_close(ours, given[name] * real, atol=1e-4, rtol=0)
    torch.testing.assert_close(durations, given["durations"], atol=1e-4, rtol=0)


def test_planted_durations_come_back_through_both_aligners():
    planted = torch.tensor([4, 6, 5, 5])
    owners = torch.arange(4).repeat_interleave(planted)
    keys, tokens, frames = 8 * torch.eye(4)[None], torch.ones(1, 4, dtype=bool), torch.ones(1, 20, dtype=bool)
    log_guided = alignment.log_attention(
        alignment.energies(keys, keys[:, owners]) * torch.tensor(weights_of(4, 20)), tokens
    )
    durations = alignment.extract_durations(alignment.probabilities(log_guided, tokens, frames))
    torch.testing.assert_close(durations[0], planted.float(), atol=0.01, rtol=0)
    expected = (-0.2 * (torch.arange(20) + 0.5 - torch.tensor([2, 7, 12.5, 17.5])[:, None]) ** 2).softmax(0)
    torch.testing.assert_close(
        alignment.monotonic_alignment(durations, tokens, 20, 0.2, 0.5)[0], expected, atol=0.01, rtol=0
    )


@pytest.mark.parametrize("seed", range(3))
def test_forward_sum_and_its_gradient_equal_a_sum_over_every_path(seed, monkeypatch):
    monkeypatch.setattr(alignment, "BLANK_LOGIT", -100.0)
    scores = torch.randn(1, 3, 8, generator=torch.Generator().manual_seed(seed), requires_grad=True)
    paths = [[0] * a + [1] * (b - a) + [2] * (6 - b) for a, b in itertools.combinations(range(1, 6), 2)]
    expected = -torch.stack([scores[0, path, range(6)].sum() for path in paths]).logsumexp(0)
    loss = alignment.forward_sum(scores, torch.ones(1, 3, dtype=bool), torch.arange(8)[None] < 6)[0]
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(*(torch.autograd.grad(each, scores)[0] for each in (loss, expected)))


@pytest.mark.parametrize("seed", range(3))
def test_the_posterior_is_the_mean_of_every_path_and_the_cost_keeps_its_gradient(seed, monkeypatch):
    monkeypatch.setattr(alignment, "BLANK_LOGIT", -100.0)
    scores = torch.randn(1, 3, 8, generator=torch.Generator().manual_seed(seed), requires_grad=True)
    masks = torch.ones(1, 3, dtype=bool), torch.arange(8)[None] < 6
    cuts = list(itertools.combinations(range(1, 6), 2))
    chances = torch.stack([scores[0, [0] * a + [1] * (b - a) + [2] * (6 - b), range(6)].sum() for a, b in cuts])
    cost, posterior = alignment.follow_paths(scores, *masks)
    expected = chances.softmax(0) @ torch.tensor([[a, b - a, 6.0 - b] for a, b in cuts])
    torch.testing.assert_close(alignment.extract_durations(posterior)[0], expected)
    costs = cost, alignment.forward_sum(scores, *masks)
    torch.testing.assert_close(*costs)
    torch.testing.assert_close(*(torch.autograd.grad(each, scores)[0] for each in costs))


def test_positions_count_from_a_tokens_start_and_to_its_end():
    owners = torch.tensor([[[1.0, 1, 1, 0], [0, 0, 0, 1]]])
    short, long = alignment.positions(owners, torch.tensor([[3.0, 1]]), 0.5)[0].atanh().chunk(2, 1)
    expected = torch.tensor([[-0.5, 2.5], [-1.5, 1.5], [-2.5, 0.5], [-0.5, 0.5]])
    torch.testing.assert_close(2 * short, expected)
    torch.testing.assert_close(8 * long, expected)

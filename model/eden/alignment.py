"""Equations 1, 2, 4 and 6, and the forward-sum loss. Matrices are [B, N, S], and callers keep them in fp32."""

import torch
from torch import Tensor
from torch.nn import functional

NEVER = -1e4
LOG_FLOOR = -30.0  # below this, exp gives denormals, which CPUs multiply very slowly
BLANK_LOGIT = -4.0
POSITION_STEPS = (2, 8)


def length_mask(lengths: Tensor, size: int) -> Tensor:
    return torch.arange(size, device=lengths.device) < lengths[:, None]


def energies(keys: Tensor, queries: Tensor) -> Tensor:
    """The exponent of Eq. 1. As in the authors' code, it has no minus sign."""
    return keys @ queries.mT * keys.shape[-1] ** -0.5


def log_attention(energy: Tensor, token_mask: Tensor) -> Tensor:
    """ln α: of Eq. 1 from plain energies, and of Eq. 2 from energies times their weights."""
    return energy.masked_fill(~token_mask[:, :, None], NEVER).log_softmax(1)


def probabilities(log_alignment: Tensor, token_mask: Tensor, step_mask: Tensor) -> Tensor:
    return log_alignment.clamp(min=LOG_FLOOR).exp() * (token_mask[:, :, None] & step_mask[:, None, :])


def extract_durations(guided: Tensor) -> Tensor:
    """Eq. 4."""
    return guided.sum(2)


def monotonic_alignment(
    durations: Tensor, token_mask: Tensor | None, steps: int, inverse_variance: float, offset: float
) -> Tensor:
    """β of Eq. 6, sampled at t + offset. The authors use 0; 0.5 is the middle of step t."""
    centres = durations.cumsum(1) - durations / 2
    distances = (torch.arange(steps, device=durations.device) + offset)[:, None] - centres[:, None]
    energy = -inverse_variance * distances * distances
    if token_mask is not None:
        energy = energy.masked_fill(~token_mask[:, None], -torch.inf)
    return energy.log_softmax(2).clamp(min=LOG_FLOOR).exp().mT


def disorder(scores: Tensor, token_mask: Tensor, step_mask: Tensor) -> Tensor:
    """[B]: -ln of the chance that drawing a token for each step, by its scores, visits every token in order."""
    batch, tokens, _ = scores.shape
    # CTC does the sum over paths, with positions as labels and a blank that no path takes.
    normalized = functional.pad(scores.log_softmax(1).permute(2, 0, 1), (1, 0), value=BLANK_LOGIT).log_softmax(2)
    positions = torch.arange(1, tokens + 1, device=scores.device).expand(batch, tokens)
    return functional.ctc_loss(normalized, positions, step_mask.sum(1), token_mask.sum(1), reduction="none")


def forward_sum(scores: Tensor, token_mask: Tensor, step_mask: Tensor) -> Tensor:
    """[B]: -ln of the sum of exp(scores) over all paths that visit every token in order."""
    # CTC's gradient is right only for normalized scores, so each step's total is put back after it.
    return disorder(scores, token_mask, step_mask) - (scores.logsumexp(1) * step_mask).sum(1)


def follow_paths(scores: Tensor, token_mask: Tensor, step_mask: Tensor) -> tuple[Tensor, Tensor]:
    """`forward_sum`, and the share of those paths that passes through each token and step, which is its slope."""
    with torch.enable_grad():
        fixed = scores.detach().requires_grad_()
        cost = forward_sum(fixed, token_mask, step_mask)
        posterior = -torch.autograd.grad(cost.sum(), fixed)[0]
    return cost.detach() - (posterior * (scores - scores.detach())).sum((1, 2)), posterior.clamp(min=0)


def positions(monotonic: Tensor, durations: Tensor, offset: float) -> Tensor:
    """[B, S, 4]: the time since each step's token began and until it ends, each on a short and a long scale."""
    ends = durations.cumsum(1)
    times = torch.arange(monotonic.shape[2], device=durations.device) + offset
    distances = (monotonic.mT @ torch.stack([ends - durations, ends], 2) - times[:, None]).detach()
    return torch.cat([distances / scale for scale in POSITION_STEPS], 2).tanh()

"""Equations 2, 4 and 6, and the forward-sum loss. Matrices are [B, N, S], and callers keep them in fp32."""

import torch
from torch import Tensor
from torch.nn import functional

NEVER = -1e4
LOG_FLOOR = -30.0  # below this, exp gives denormals, which CPUs multiply very slowly
BLANK_LOGIT = -4.0


def length_mask(lengths: Tensor, size: int) -> Tensor:
    return torch.arange(size, device=lengths.device) < lengths[:, None]


def guided_log_alignment(keys: Tensor, queries: Tensor, weights: Tensor, token_mask: Tensor) -> Tensor:
    """ln α of Eq. 2. As in the authors' code, the energy has no minus sign."""
    energy = weights * (keys @ queries.mT) * keys.shape[-1] ** -0.5
    return energy.masked_fill(~token_mask[:, :, None], NEVER).log_softmax(1)


def probabilities(log_alignment: Tensor, token_mask: Tensor, step_mask: Tensor) -> Tensor:
    return log_alignment.clamp(min=LOG_FLOOR).exp() * (token_mask[:, :, None] & step_mask[:, None, :])


def extract_durations(guided: Tensor) -> Tensor:
    """Eq. 4."""
    return guided.sum(2)


def monotonic_alignment(
    durations: Tensor, token_mask: Tensor, step_mask: Tensor, inverse_variance: float, offset: float = 0.5
) -> Tensor:
    """β of Eq. 6, sampled at t + offset. The authors use 0; 0.5 is the middle of step t."""
    centres = durations.cumsum(1) - durations / 2
    times = torch.arange(step_mask.shape[1], device=durations.device) + offset
    energy = -inverse_variance * (times - centres[:, :, None]) ** 2
    log_alignment = energy.masked_fill(~token_mask[:, :, None], -torch.inf).log_softmax(1)
    return probabilities(log_alignment, token_mask, step_mask)


def forward_sum_loss(scores: Tensor, token_counts: Tensor, step_counts: Tensor) -> Tensor:
    """For each step, -ln of the sum of exp(scores) over all paths that visit every token in order."""
    batch, tokens, steps = scores.shape
    # CTC does the sum, with positions as labels and a blank that no path takes. Its gradient is right only for
    # normalized scores, so each step's total is taken out first and put back after.
    totals = scores.logsumexp(1, keepdim=True)
    normalized = functional.pad((scores - totals).permute(2, 0, 1), (1, 0), value=BLANK_LOGIT).log_softmax(2)
    positions = torch.arange(1, tokens + 1, device=scores.device).expand(batch, tokens)
    loss = functional.ctc_loss(normalized, positions, step_counts, token_counts, reduction="sum")
    return (loss - (totals[:, 0] * length_mask(step_counts, steps)).sum()) / step_counts.sum()

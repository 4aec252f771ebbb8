"""Where a decoder step looks in the encoder's output."""

import torch
from torch import Tensor, nn

from edentts.model.recognizer.config import Score, Window


def _feed_forward_head(width: int) -> nn.Module:
    return nn.Sequential(nn.Tanh(), nn.Linear(width, 1, bias=False), nn.Flatten(1))


class Attention(nn.Module):
    """Luong et al.'s scores and windows. Bahdanau et al.'s additive score is `concat`, over the `global` window."""

    def __init__(self, width: int, score: Score, window: Window, reach: int) -> None:
        super().__init__()
        self.score, self.window, self.reach = score, window, reach
        # W[state; memory] is split in two, so that the memory's half is taken once for all steps.
        self.to_keys = nn.Identity() if score == "dot" else nn.Linear(width, width, bias=score == "concat")
        if score == "concat":
            self.to_query, self.to_score = nn.Linear(width, width, bias=False), _feed_forward_head(width)
        if window == "predictive":
            self.to_position = nn.Sequential(nn.Linear(width, width, bias=False), _feed_forward_head(width))

    def forward(self, state: Tensor, keys: Tensor, progress: float) -> Tensor:
        """[B, C] and [B, S, C] to weights [B, S]. `progress` is the share of its steps that the decoder has taken."""
        if self.score == "concat":
            scores = self.to_score(keys + self.to_query(state)[:, None])
        else:
            scores = (keys * state[:, None]).sum(2)
        if self.window == "global":
            return scores.softmax(1)
        length = keys.shape[1]
        centre = length * (progress if self.window == "monotonic" else self.to_position(state).sigmoid())
        distances = (torch.arange(length, device=keys.device) + 0.5 - centre) / self.reach
        weights = scores.masked_fill(distances.abs() > 1, -torch.inf).softmax(1)
        # A Gaussian whose deviation is half the reach. Through it, the position learns.
        return weights if self.window == "monotonic" else weights * (-2 * distances.square()).exp()

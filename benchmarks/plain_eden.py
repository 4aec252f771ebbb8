"""The baseline: the paper's network as it is usually written, in eager fp32 with `Conv1d` and dense energy weights.

It takes its weights from an `EdenTTS`, so it is also an independent check of that model's arithmetic.
"""

import copy
import itertools
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize
from torch.nn.utils.parametrizations import weight_norm

from edentts.model.eden.network import Batch, EdenTTS
from edentts.model.layers.primitives import Convolution, Dropout


def _plain(layer: nn.Module) -> nn.Module:
    if isinstance(layer, Dropout):
        return nn.Dropout(layer.p)
    if not isinstance(layer, Convolution):
        return layer
    plain = nn.Conv1d(layer.in_features // layer.kernel, layer.out_features, layer.kernel, padding=layer.kernel // 2)
    weight = layer.weight.detach().view(layer.out_features, layer.kernel, -1).mT
    plain.load_state_dict({"weight": weight, "bias": layer.bias})
    return weight_norm(plain) if parametrize.is_parametrized(layer) else plain


def _across(convolution: nn.Module, x: Tensor, mask: Tensor) -> Tensor:
    return convolution((x * mask[..., None]).mT).mT


def _normed(stack: Any, x: Tensor, mask: Tensor) -> Tensor:
    for block in stack.blocks:
        x = block.finish(_across(block.convolution, x, mask))
    return x


def _residual(stack: Any, x: Tensor, mask: Tensor) -> Tensor:
    x = stack.enter(x).mT.contiguous()
    for block in stack.blocks:
        x = x + block.dropout(functional.leaky_relu(block.convolution(x * mask[:, None]), 0.1))
    return x.mT


def _attend(energy: Tensor, token_mask: Tensor, frame_mask: Tensor) -> Tensor:
    return energy.masked_fill(~token_mask[:, :, None], -torch.inf).softmax(1) * frame_mask[:, None]


class PlainEden(nn.Module):
    def __init__(self, model: EdenTTS) -> None:
        super().__init__()
        self.net: Any = copy.deepcopy(model)
        for parent in list(self.net.modules()):
            for name, layer in list(parent.named_children()):
                setattr(parent, name, _plain(layer))

    def _encode(self, tokens: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        net, speaker = self.net, self.net.speaker_table.weight[0]
        x = net.text_encoder.enter(net.symbol_table(tokens) + speaker)
        for block in net.text_encoder.blocks:
            queries, keys, values = (
                each.unflatten(2, (2, -1)).transpose(1, 2) for each in block.to_heads(x).chunk(3, 2)
            )
            scores = (queries @ keys.mT / keys.shape[-1] ** 0.5).masked_fill(~mask[:, None, None], -torch.inf)
            attended = (scores.softmax(3) @ values).transpose(1, 2).flatten(2)
            x = block.attention_norm(x + block.dropout(block.from_heads(attended)))
            x = block.norm(x + block.dropout(block.project(_across(block.expand, x, mask).relu())))
        return x, net.to_values(x) + speaker

    def _log_durations(self, values: Tensor, mask: Tensor) -> Tensor:
        return self.net.to_log_duration(_normed(self.net.duration_predictor, values, mask))[..., 0]

    def _decode(self, values: Tensor, durations: Tensor, token_mask: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        decoder, centres = self.net.decoder, durations.cumsum(1) - durations / 2
        distances = torch.arange(mask.shape[1], device=mask.device) - centres[:, :, None]
        aligned = _attend(-self.net.config.inverse_variance * distances**2, token_mask, mask).mT @ values
        draft = decoder.to_frames(_residual(decoder.stack, aligned, mask))
        return draft, draft + _across(decoder.to_residual, _normed(decoder.postnet, draft, mask), mask)

    def forward(self, batch: Batch, energy_weights: Tensor) -> Tensor:
        """The loss."""
        text, values = self._encode(batch.tokens, batch.token_mask)
        queries = _residual(self.net.mel_encoder, batch.mel, batch.step_mask)
        energy = energy_weights * (self.net.to_keys(text) @ queries.mT) / queries.shape[-1] ** 0.5
        durations = _attend(energy, batch.token_mask, batch.step_mask).sum(2)
        predicted = self._log_durations(values, batch.token_mask)
        loss = functional.l1_loss(predicted[batch.token_mask], durations.detach().log1p()[batch.token_mask])
        for mel in self._decode(values, durations, batch.token_mask, batch.step_mask):
            loss = loss + functional.mse_loss(mel[batch.step_mask], batch.mel[batch.step_mask])
        return loss

    def speak(self, tokens: Tensor, scale: float) -> Tensor:
        mask = torch.ones_like(tokens[None], dtype=torch.bool)
        _, values = self._encode(tokens[None], mask)
        durations = self._log_durations(values, mask).expm1().clamp(min=0) * scale
        return self._decode(values, durations, mask, mask.new_ones(1, int(durations.sum().ceil())))[1][0]


def dense_weights(batch: Batch, g: float) -> Tensor:
    """Eq. 3 from its formula, [B, N, T]."""
    weights = torch.zeros(*batch.token_mask.shape, batch.step_mask.shape[1])
    for row, tokens, frames in zip(itertools.count(), batch.token_mask.sum(1), batch.step_mask.sum(1)):
        distances = torch.linspace(0, 1, int(tokens))[:, None] - torch.linspace(0, 1, int(frames))
        weights[row, :tokens, :frames] = (-(distances**2) / (2 * g**2)).exp()
    return weights

"""What Eden-TTS is marked on. Each loss is a part's share of a mean over its whole batch, so the parts add up."""

import torch
from torch import Tensor

from edentts.model.audio.scales import MEL_FLOOR, scale_pitch
from edentts.model.eden.alignment import forward_sum
from edentts.model.eden.config import LossConfig
from edentts.model.eden.network import Batch, Reconstruction


def eden_losses(output: Reconstruction, batch: Batch, config: LossConfig) -> dict[str, Tensor]:
    tokens, steps = batch.totals

    def over_frames(errors: Tensor) -> Tensor:
        return (errors.reshape(*batch.step_mask.shape, -1).mean(2) * batch.step_mask).sum() / steps

    def mel_loss(mel: Tensor) -> Tensor:
        if config.errors == "paper":
            return over_frames((mel - batch.mel).square())
        return over_frames((mel - batch.mel.clamp(min=MEL_FLOOR)).abs()) / 2

    *drafts, mel = map(mel_loss, output.decoded.mels)
    miss = output.predicted_log_durations - output.durations.detach().log1p()  # Eq. 5
    duration = ((miss.abs() if config.errors == "paper" else miss.square()) * batch.token_mask).sum() / tokens
    losses = {"mel": mel, "duration": duration}
    guidance = output.guidance
    if config.pitch:
        losses["pitch"] = over_frames((scale_pitch(output.decoded.log_pitch) - scale_pitch(batch.log_pitch)).abs())
    if config.forward_sum:
        if (costs := output.path_costs) is None:
            costs = forward_sum(guidance.path_scores, batch.token_mask, batch.step_mask)
        losses["forward_sum"] = costs.sum() / steps
    if config.guided:
        # Tachibana et al.'s penalty on attention away from the diagonal is one minus Eq. 3.
        losses["guided"] = (guidance.guided * (1 - guidance.weights)).sum() / steps
    terms = [getattr(config, name) * loss for name, loss in losses.items()] + [config.mel * loss for loss in drafts]
    return {"total": torch.stack(terms).sum(), **losses}

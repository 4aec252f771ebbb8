"""How badly each clip's text fits its audio, by a trained aligner."""

from collections.abc import Sequence

import numpy as np
import torch

from edentts.model.eden.alignment import disorder
from edentts.model.eden.batches import Example
from edentts.model.eden.task import EdenTask
from edentts.model.training.feeding import split, to_device
from edentts.model.training.hardware import autocast, fastest_precision

FRAMES_AT_ONCE = 4000


@torch.no_grad()
def mismatches(task: EdenTask, examples: Sequence[Example], device: torch.device) -> np.ndarray:
    """In nats for each step: what it costs to hear the tokens in their order, and not wherever each fits best."""
    model, scores = task.model.to(device).eval(), np.zeros(len(examples))
    for indices in split(range(len(examples)), lambda index: task.frames(examples[index]), FRAMES_AT_ONCE):
        part = [examples[index] for index in indices]
        batch = to_device(task.collate(part, part), device)
        with autocast(device, fastest_precision(device)):
            guidance = model.guide(batch)
        costs = disorder(guidance.path_scores, batch.token_mask, batch.step_mask) / batch.step_mask.sum(1)
        scores[indices] = costs.cpu().numpy()
    return scores

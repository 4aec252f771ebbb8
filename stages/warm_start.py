"""Going on from a trained voice: its tables grow, and its speakers are replayed beside the new recordings."""

from collections.abc import Iterable

import pandas as pd
import safetensors.torch
from torch import nn

from edentts.model.errors import require
from edentts.model.voice_folder import StoredVoice


def grown(table: list[str], entries: Iterable[str]) -> list[str]:
    """Old entries keep their ids."""
    return [*table, *sorted(set(entries) - set(table))]


def require_replay(speakers: list[str], training: pd.DataFrame) -> None:
    absent = sorted(set(speakers) - set(training.speaker))
    require(
        not absent,
        f"no recordings of {', '.join(absent)} are in corpus.sources, so the voice would forget them; put them back",
    )


def go_on_from(start: StoredVoice, part: str, model: nn.Module) -> None:
    """Rows that the starting voice lacks stay as a new model has them."""
    weights = safetensors.torch.load(start.read("weights"))
    for name, tensor in model.state_dict().items():
        old = weights[f"{part}.{name}"]
        tensor[: len(old)] = old

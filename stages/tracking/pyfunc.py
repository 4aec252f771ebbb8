"""What `mlflow.pyfunc.load_model` makes of a registered voice."""

from typing import Any

import numpy as np
import pandas as pd

from edentts.model.errors import require
from edentts.model.voice import Voice


class SpeakingModel:
    def __init__(self, voice: Voice) -> None:
        self._voice = voice

    def get_raw_model(self) -> Voice:
        return self._voice

    def predict(self, data: Any, params: dict[str, Any] | None = None) -> list[np.ndarray]:
        """From a text, a list of them, or a table with `text` and perhaps `speaker` and `speed`, to waveforms."""
        table = pd.DataFrame([data] if isinstance(data, str) else data).rename(columns={0: "text"})
        require(
            "text" in table and set(table) <= {"text", "speaker", "speed"},
            "give texts, or a table with the column text, and perhaps speaker and speed",
        )
        return [self._voice.synthesize(**row.dropna()).samples for _, row in table.iterrows()]


def _load_pyfunc(folder: str) -> SpeakingModel:
    return SpeakingModel(Voice.load(folder))

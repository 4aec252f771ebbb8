"""The prepared clips, as Eden-TTS reads them."""

import numpy as np
import pandas as pd

from edentts.model.eden.batches import Example
from edentts.model.text.symbols import SymbolTable


def encode_examples(clips: pd.DataFrame, symbols: list[str], speakers: list[str]) -> list[Example]:
    table, ids = SymbolTable(symbols), {speaker: index for index, speaker in enumerate(speakers)}
    rows = clips[clips.speaker.isin(speakers)].itertuples()
    return [Example(row.recording, np.array(table.encode(row.tokens), np.int16), ids[row.speaker]) for row in rows]

"""From many transcripts to their spoken forms and tokens, for a build and for `edentts check` alike."""

from itertools import chain

import pandas as pd
from joblib import Parallel, delayed

from edentts.model.text.config import TextConfig
from edentts.stages.corpus.problem import Problem
from edentts.stages.findings import Findings
from edentts.stages.spelling import spell_batch

CHARACTERS_FOR_A_POOL = 200_000  # for fewer, workers take longer to start than they save
BATCH = 500


def spell_out(
    texts: pd.Series, places: list[tuple[str, int | None]], config: TextConfig
) -> tuple[pd.DataFrame, Findings]:
    """`spoken` and `tokens` for each text that has words, under its index. `places` are the texts' files and lines."""
    pool = Parallel(-1 if texts.str.len().sum() >= CHARACTERS_FOR_A_POOL else 1)
    batches = (list(texts.iloc[start : start + BATCH]) for start in range(0, len(texts), BATCH))
    rows = list(chain.from_iterable(pool(delayed(spell_batch)(batch, config) for batch in batches)))
    found = Findings()
    for text, place, (spoken, _, unknown) in zip(texts, places, rows, strict=True):
        if not spoken:
            found.set_aside.append(Problem(*place, f"its transcript has no words to say: {text[:40]!r}"))
        elif unknown:
            cause = f"unknown symbols are left out: {unknown}; if they were said, add them to text.lexicon"
            found.warnings.append(Problem(*place, cause))
    table = pd.DataFrame(rows, texts.index, ["spoken", "tokens", "unknown"], dtype=str)
    return table.loc[table.spoken != "", ["spoken", "tokens"]], found

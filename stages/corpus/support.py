"""A small corpus trains beside the starter corpus, which teaches it the sounds that it has too few of."""

from collections.abc import Iterable
from contextlib import suppress

from edentts.stages.corpus.sources import STARTER
from edentts.stages.params import Params


def minutes_wanted(params: Params) -> float:
    """A corpus with less speech than this is supported."""
    is_possible = params.front_end.is_english and STARTER not in params.corpus.sources
    return params.chosen.support_below_minutes if is_possible else 0


def last_less_than(files: Iterable[str], minutes: float) -> bool:
    """By their headers, and no more of them than it takes to tell."""
    import soundfile  # it brings numpy, and every `dvc repro` imports this module

    lacking = 60 * minutes
    for file in files:
        if lacking <= 0:
            break
        with suppress(soundfile.LibsndfileError):  # the features stage names it
            lacking -= soundfile.info(file).duration
    return lacking > 0

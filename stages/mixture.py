"""How often each clip is heard in an epoch, and how much speech there is to hear."""

import pandas as pd

from edentts.model.audio.store import FeatureStore

MOST_REPEATS = 8  # so that a few clips are not learned by heart
OWN_TO_SUPPORT = 0.5


def hours_in(clips: pd.DataFrame, store: FeatureStore) -> float:
    frames = sum(store.frames[recording] for recording in set(clips.recording))
    return frames * store.config.hop / store.config.sample_rate / 3600


def _repeated(few: pd.DataFrame, many: pd.DataFrame, ratio: float, store: FeatureStore) -> list[pd.DataFrame]:
    """The further copies of `few` that bring it to about `ratio` times `many`."""
    frames = [sum(store.frames[recording] for recording in clips.recording) for clips in (few, many)]
    return [few] * (min(round(ratio * frames[1] / frames[0]), MOST_REPEATS) - 1) if len(few) else []


def balanced(training: pd.DataFrame, store: FeatureStore) -> pd.DataFrame:
    """New clips are repeated until they make up about half."""
    return pd.concat([training, *_repeated(training[training.new], training[~training.new], 1, store)])


def supported(training: pd.DataFrame, support: pd.DataFrame, store: FeatureStore) -> pd.DataFrame:
    """The corpus's own clips are repeated until they make up about a third."""
    return pd.concat([training, *_repeated(training, support, OWN_TO_SUPPORT, store), support])

"""Pairs tokens with frames, and precomputes the energy weights (Eq. 3) of every pair."""

import numpy as np
from threadpoolctl import threadpool_limits

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.energy import EnergyWeights
from edentts.model.errors import require
from edentts.stages import paths, previews
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside
from edentts.stages.tables import read_table, write_json, write_table
from edentts.stages.tracking import Run

# A clip's length against its speaker's usual length for as many tokens. Past these, audio or text is missing.
FASTEST_PACE, SLOWEST_PACE, SLACK_SECONDS = 0.55, 2.5, 1.0


def precompute(params: Params, run: Run) -> None:
    store, clips = FeatureStore(paths.FEATURES), read_table(paths.TEXT)
    clips = clips[clips.recording.isin(store.frames)]
    frames, tokens = clips.recording.map(store.frames), clips.tokens.str.len()
    steps = frames // params.chosen.acoustic.model.frames_per_step
    expected = tokens * (steps / tokens).groupby(clips.speaker).transform("median")
    slack = SLACK_SECONDS * store.config.sample_rate / store.config.hop * steps / frames
    too_short = (steps < tokens) | (steps < FASTEST_PACE * expected)
    fits = ~too_short & (steps <= SLOWEST_PACE * expected + slack)
    problems = [
        f"{name}: too {'short' if short else 'long'} for its transcript; check that they belong together"
        for name, short in zip(clips.name[~fits], too_short[~fits], strict=True)
    ]
    set_aside(problems, int(fits.sum()), run)
    clips, frames, tokens, steps = clips[fits], frames[fits], tokens[fits], steps[fits]
    for split in ("train", "validation", "test"):
        require((clips.split == split).any(), f"no usable {split} clip is left; mend those set aside, or record more")
    write_table(paths.EXAMPLES, clips.drop(columns="name"))
    lengths = [*range(1, tokens.max() + 1), *steps]  # from 1: a held-out clip loses tokens that training never saw
    # The last bits depend on the number of threads, and other bits would make DVC train again.
    with threadpool_limits(1):
        EnergyWeights.compute(lengths, params.energy.g).save(paths.ENERGY_WEIGHTS)

    seconds = frames * store.config.hop / store.config.sample_rate
    pitches = [np.median(store.log_pitch(store.rows(recording))) for recording in clips.recording]
    statistics = {
        "clips": clips.split.value_counts().to_dict(),
        "minutes": round(seconds.sum() / 60, 1),
        "speakers": clips.speaker.nunique(),
        "median_pitch_hz": round(float(np.exp(np.median(pitches)))),
    }
    write_json(paths.CORPUS_METRICS, statistics)
    run.log_metrics({**statistics, "energy_weight_bytes": paths.ENERGY_WEIGHTS.stat().st_size})
    previews.log_corpus(run, seconds, tokens)


if __name__ == "__main__":
    run_stage("energy", precompute)

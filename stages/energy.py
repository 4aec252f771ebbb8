"""Pairs tokens with frames, and precomputes the energy weights (Eq. 3) of every pair."""

import numpy as np

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.energy import EnergyWeights
from edentts.model.errors import require
from edentts.stages import paths, previews
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside
from edentts.stages.tables import read_table, write_json, write_table
from edentts.stages.tracking import Run


def precompute(params: Params, run: Run) -> None:
    store, clips = FeatureStore(paths.FEATURES), read_table(paths.TEXT)
    clips = clips[clips.recording.isin(store.frames)]
    frames, tokens = clips.recording.map(store.frames), clips.tokens.str.len()
    steps = frames // params.chosen.acoustic.model.frames_per_step
    fits = steps >= tokens
    problems = [f"{name}: too short for its transcript; check that they belong together" for name in clips.name[~fits]]
    set_aside(problems, int(fits.sum()), run)
    clips, frames, tokens, steps = clips[fits], frames[fits], tokens[fits], steps[fits]
    for split in ("train", "validation", "test"):
        require((clips.split == split).any(), f"no usable {split} clip is left; mend those set aside, or record more")
    write_table(paths.EXAMPLES, clips.drop(columns="name"))
    # From 1 up: a held-out clip loses any token that training never saw.
    EnergyWeights.compute([*range(1, tokens.max() + 1), *steps], params.energy.g).save(paths.ENERGY_WEIGHTS)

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

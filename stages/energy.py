"""Audits the corpus, and precomputes the energy weights (Eq. 3) of every clip that passes."""

import pandas as pd
from threadpoolctl import threadpool_limits

from edentts.model.audio.shards import read_shards
from edentts.model.audio.store import read_index
from edentts.model.eden.energy import EnergyWeights
from edentts.model.errors import require
from edentts.stages import paths
from edentts.stages.audit import audit
from edentts.stages.corpus_report import log_corpus, make_report
from edentts.stages.findings import Findings, files_of
from edentts.stages.params import Params
from edentts.stages.runner import FINDINGS, run_stage, set_aside, warn
from edentts.stages.tables import read_table, write_json, write_table
from edentts.stages.tracking import Run


def _usable(texts: pd.DataFrame, params: Params, run: Run) -> pd.DataFrame:
    shards = read_shards(paths.FEATURES, params.mel)
    measures = pd.concat(pd.DataFrame(list(shard.clips.values()), list(shard.clips)) for shard in shards)
    named = texts.assign(file=files_of(texts))
    supports, faults = named.split == "support", read_index(paths.FEATURES)["faults"]
    clips, found = audit(named[~supports], measures, faults, params)
    findings = sum(map(Findings.load, FINDINGS.values()), found)
    log_corpus(run, make_report(clips, findings, []))
    warn(found.warnings, run)
    set_aside(findings.set_aside, len(clips), run)
    return pd.concat([clips, audit(named[supports], measures, faults, params)[0]]) if supports.any() else clips


def with_both_held_out(clips: pd.DataFrame) -> pd.DataFrame:
    """Splits are made before any audio is heard. One that lost all its clips borrows the lowest hash from training."""
    for split in ("test", "validation"):
        if not (clips.split == split).any():
            borrowed = clips.spoken.isin(clips.spoken[clips.split == "train"].head(1))
            clips = clips.assign(split=clips.split.mask(borrowed, split))
    require((clips.split == "train").any(), "no usable training clip is left; mend those set aside, or record more")
    return clips


def precompute(params: Params, run: Run) -> None:
    texts = read_table(paths.TEXT)
    clips = with_both_held_out(_usable(texts, params, run))
    write_table(paths.EXAMPLES, clips[texts.columns.drop(["source", "name"])])
    # From 1: a held-out clip loses tokens that training never saw.
    lengths = [*range(1, clips.tokens.str.len().max() + 1), *clips.steps.unique()]
    # The last bits depend on the number of threads, and other bits would make DVC train again.
    with threadpool_limits(1):
        EnergyWeights.compute(lengths, params.energy.g).save(paths.ENERGY_WEIGHTS)

    own = clips[clips.split != "support"]
    statistics = {
        "clips": clips.split.value_counts().to_dict(),
        "minutes": round(own.seconds.sum() / 60, 1),
        "speakers": own.speaker.nunique(),
        "median_pitch_hz": round(own.pitch_hz.median()),
    }
    write_json(paths.CORPUS_METRICS, statistics)
    run.log_metrics({**statistics, "energy_weight_bytes": paths.ENERGY_WEIGHTS.stat().st_size})


if __name__ == "__main__":
    run_stage("energy", precompute)

"""Decides which clips a build uses, from their tokens and what was measured of their audio. It reads no file."""

import pandas as pd

from edentts.model.audio.quality import Quality
from edentts.stages.corpus.problem import Problem
from edentts.stages.duplicates import duplicate_causes
from edentts.stages.findings import Findings
from edentts.stages.params import Params

# A clip's length against its speaker's usual length for as many tokens. Past these, audio or text is missing.
FASTEST_PACE, SLOWEST_PACE, SLACK_SECONDS = 0.55, 2.5, 1.0
MOST_CLIPPED = 0.002
LEAST_BANDWIDTH = 0.72  # of mel.max_hz; recordings at 11 kHz fall under it by default
LEAST_LOUDNESS_DB = -50
MEASURES = ["frames", *Quality._fields]


def _pace_causes(clips: pd.DataFrame) -> pd.Series:
    tokens = clips.tokens.str.len()
    expected = tokens * (clips.seconds / tokens).groupby(clips.speaker).transform("median")
    too_short = (clips.steps < tokens) | (clips.seconds < FASTEST_PACE * expected)
    too_long = clips.seconds > SLOWEST_PACE * expected + SLACK_SECONDS
    fault = too_short[too_short | too_long].map({True: "short", False: "long"}).astype(str)
    return "too " + fault + " for its transcript; check that they belong together"


def _warnings(clips: pd.DataFrame, max_hz: int) -> list[Problem]:
    kinds = {
        "clipping in {0.clipped_share:.1%} of its samples; record at a lower level": clips.clipped_share > MOST_CLIPPED,
        "low bandwidth (no sound above {0.bandwidth_hz} Hz), which muffles the voice; use the original": (
            clips.bandwidth_hz < LEAST_BANDWIDTH * max_hz
        ),
        "very quiet ({0.loudness_db:.0f} dB), so its noise is turned up with it; record at a higher level": (
            clips.loudness_db < LEAST_LOUDNESS_DB
        ),
    }
    return [
        Problem(clip.file, None, cause.format(clip))
        for cause, holds in kinds.items()
        for clip in clips[holds].sort_values("file").itertuples()
    ]


def _problems(clips: pd.DataFrame, causes: pd.Series) -> list[Problem]:
    return sorted(Problem(file, None, cause) for file, cause in zip(clips.file[causes.index], causes, strict=True))


def audit(
    clips: pd.DataFrame, measures: pd.DataFrame, faults: dict[str, str], params: Params
) -> tuple[pd.DataFrame, Findings]:
    """The usable rows of `clips`, with their measures, seconds and steps; and what is wrong with any row.

    `clips` has `file`, `recording`, `speaker`, `spoken` and `tokens`. `measures` and `faults` are by recording.
    """
    readable = clips.recording.isin(measures.index)
    problems = _problems(clips, clips.recording[~readable].map(faults))
    clips = clips[readable].join(measures, on="recording")
    clips["seconds"] = clips.frames * params.mel.hop / params.mel.sample_rate
    clips["steps"] = clips.frames // params.chosen.acoustic.model.frames_per_step
    for find_causes in (duplicate_causes, _pace_causes):
        if len(clips):
            causes = find_causes(clips)
            problems += _problems(clips, causes)
            clips = clips.drop(index=causes.index)
    return clips, Findings(problems, _warnings(clips, params.mel.max_hz))

"""Whether a voice that went on from another may take its place."""

import math
from dataclasses import dataclass

import numpy as np

from edentts.stages.params import GateParams

FEWEST_SENTENCES = 8
RESAMPLES = 4000
FALSE_ALARMS = 0.025  # over all old speakers together


@dataclass(frozen=True)
class Hearing:
    """One speaker of one voice, on the held-out sentences."""

    errors: np.ndarray  # wrong words in each sentence
    words: np.ndarray
    predicted_mos: float
    pitch_hz: float

    @property
    def wer(self) -> float:
        return 100 * float(self.errors.sum() / self.words.sum())


def is_worse(before: np.ndarray, after: np.ndarray, false_alarms: float) -> bool:
    """Paired, by resampling sentences: both voices find the same ones hard."""
    rises = after - before
    draws = np.random.default_rng(0).integers(len(rises), size=(RESAMPLES, len(rises)))
    return bool(np.quantile(rises[draws].sum(1), false_alarms) > 0)


def faults(now: dict[str, Hearing], before: dict[str, Hearing], recordings_wer: float, gate: GateParams) -> list[str]:
    found = []
    if recordings_wer > gate.max_recordings_wer:
        found.append(
            f"the new recordings do not say what their transcripts do (WER {recordings_wer:.0f}%, "
            f"limit {gate.max_recordings_wer:g}%)"
        )
    for speaker, new in now.items():
        if not (old := before.get(speaker)):
            if new.wer > gate.max_wer:
                found.append(f"{speaker} is not intelligible (WER {new.wer:.0f}%, limit {gate.max_wer:g}%)")
            continue
        if is_worse(old.errors, new.errors, FALSE_ALARMS / len(before)):
            found.append(f"{speaker} got less clear (WER {old.wer:.1f}% to {new.wer:.1f}%)")
        if old.predicted_mos - new.predicted_mos > gate.max_mos_drop:
            found.append(f"{speaker} sounds worse (predicted MOS {old.predicted_mos:.2f} to {new.predicted_mos:.2f})")
        if abs(12 * math.log2(new.pitch_hz / old.pitch_hz)) > gate.max_pitch_shift:
            found.append(f"{speaker} changed pitch ({old.pitch_hz:.0f} Hz to {new.pitch_hz:.0f} Hz)")
    return found

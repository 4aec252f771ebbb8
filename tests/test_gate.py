from dataclasses import replace

import numpy as np
import pytest
from builders import DEFAULTS

from edentts.stages.gate import Hearing, faults

GATE = DEFAULTS.retrain.gate
WORDS = np.full(GATE.sentences, 9)
CLEAR = Hearing(np.arange(GATE.sentences) % 2, WORDS, 3.8, 200)
BABBLE = replace(CLEAR, errors=WORDS - 1)


@pytest.mark.parametrize(
    ("old", "new", "recordings_wer", "fault"),
    [
        (CLEAR, CLEAR, 5, None),
        (CLEAR, BABBLE, 5, "new is not intelligible"),
        (CLEAR, CLEAR, 95, "do not say what their transcripts do"),
        (BABBLE, CLEAR, 5, "old got less clear"),
        (replace(CLEAR, predicted_mos=3.4), CLEAR, 5, "old sounds worse"),
        (replace(CLEAR, pitch_hz=120), CLEAR, 5, "old changed pitch"),
    ],
)
def test_each_fault_is_named(old, new, recordings_wer, fault):
    found = faults({"old": old, "new": new}, {"old": CLEAR}, recordings_wer, GATE)
    assert [fault in each for each in found] == [True] * bool(fault)


@pytest.mark.parametrize(("after", "fewest", "most"), [(0.05, 0, 0.05), (0.15, 0.95, 1)])
def test_noise_seldom_refuses_a_voice_and_real_harm_does(after, fewest, most):
    random = np.random.default_rng(0)

    def hear(rate):
        return {"old": replace(CLEAR, errors=random.binomial(WORDS, rate))}

    assert fewest <= np.mean([bool(faults(hear(after), hear(0.05), 5, GATE)) for _ in range(300)]) <= most

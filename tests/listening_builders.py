"""Fake study keys and simulated listeners."""

import secrets

import numpy as np

from edentts.stages.listening.study import FORMAT, Key, Request, Sentence


def fake_key(systems, sentences):
    def names(count):
        return [secrets.token_hex(8) for _ in range(count)]

    return Key(
        format=FORMAT,
        study="0123456789abcdef",
        request=Request({}, {}, None),
        language="en-us",
        sentences=[Sentence(name, "Text.", "speaker", name) for name in names(sentences)],
        clips={system: names(sentences) for system in systems},
        labels={system: system for system in systems} | {"recordings": "recordings (synthetic)"},
        practice=names(2),
        gold=names(1)[0],
        trap=names(1)[0],
        trap_answer=2,
        lufs=-23,
        provenance={},
    )


def ratings_of(key, number, quality):
    random = np.random.default_rng(number)
    leniency = random.normal(0, 0.4)
    scores = {
        clip: float(np.clip(round(2 * random.normal(quality[system] + leniency, 0.4)) / 2, 1, 5))
        for system, clips in key.clips.items()
        for clip in clips
    }
    return {
        "format": FORMAT,
        "study": key.study,
        "listener": f"{number:016x}",
        "name": f"listener {number}",
        "finished": "2030-01-01T00:00:00.000Z",
        "scores": scores | {key.gold: 1, key.trap: key.trap_answer},
    }

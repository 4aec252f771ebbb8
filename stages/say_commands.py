"""Has the candidate voice say each command at several speeds, and counts those that the best recognizer gets."""

import itertools

import pandas as pd

from edentts.model.errors import InputError
from edentts.model.recognizer.recognizer import Recognizer
from edentts.model.voice import Voice
from edentts.stages import paths
from edentts.stages.params import Params
from edentts.stages.runner import run_lone_stage
from edentts.stages.tables import write_json
from edentts.stages.tracking import Run

SPEEDS = (0.8, 1.0, 1.2, 1.4)


def _heard(voice: Voice, recognizer: Recognizer, speaker: str, word: str, speed: float) -> str | None:
    try:
        audio = voice.synthesize(f"{word}.", speaker, speed)
    except InputError:
        return None  # the voice has no way to say it
    return recognizer.recognize_samples(audio.samples, audio.sample_rate).word


def say(params: Params, run: Run) -> None:
    voice, recognizer = Voice.load(paths.CANDIDATE), Recognizer.load(paths.RECOGNIZERS)
    cases = list(itertools.product(voice.speakers, recognizer.words, SPEEDS))
    trials = pd.DataFrame(cases, columns=["speaker", "word", "speed"])
    trials["heard"] = [_heard(voice, recognizer, *case) for case in cases]
    right = trials.heard == trials.word
    by_speed = {f"{speed:.0%}".rstrip("%"): int(count) for speed, count in right.groupby(trials.speed).sum().items()}
    metrics = {"said": len(trials), "recognised": int(right.sum()), "recognised_at_percent_speed": by_speed}
    write_json(paths.SPOKEN_COMMANDS, metrics)
    print(f"{recognizer.name} recognised {metrics['recognised']} of the {len(trials)} commands that the voice said")
    run.set_tag("recognizer", recognizer.name)
    run.log_metrics(metrics)
    run.log_text(trials.to_json(orient="records", indent=2, force_ascii=False), "trials.json")


if __name__ == "__main__":
    run_lone_stage("say_commands", say)

"""The systems take turns, so that a change in the machine's load falls on all of them."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median, stdev
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from edentts.model.errors import InputError
from edentts.stages.exits import ERROR_PREFIX

# The paper's protocol.
MEL_SPEECH_SECONDS, MEL_RUNS = 8.7, 20
# Idle threads spin for a while after a call, and would slow whichever system came next.
SETTLE_SECONDS = 0.3
TURN = 20
WARM_UP = ["One sentence warms it up.", "A second one, which is a little longer, makes sure of it."]

Figures = dict[str, Any]


def _failure(system: str, errors: str) -> InputError:
    last = (errors.strip().splitlines() or ["it was killed"])[-1]
    return InputError(f"{system} could not be timed: {last.removeprefix(ERROR_PREFIX)}")


class Speaker:
    def __init__(self, system: str, process: subprocess.Popen[str], errors: IO[str]) -> None:
        self._system, self._process, self._errors = system, process, errors
        self.peak_memory_mb = 0.0

    def time(self, output: str, texts: list[str]) -> list[dict[str, float]]:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps([output, texts]), file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            self._errors.seek(0)
            raise _failure(self._system, self._errors.read())
        answer = json.loads(line)
        self.peak_memory_mb = answer["peak_memory_mb"]
        return answer["timings"]


@contextmanager
def _speaker(system: str, path: Path, device: str, threads: int) -> Iterator[Speaker]:
    command = [sys.executable, "-m", "edentts.stages.timing.speaker", system, str(path), device, str(threads)]
    limits = {f"{library}_NUM_THREADS": str(threads) for library in ("OMP", "MKL", "OPENBLAS")}
    with TemporaryFile("w+") as errors:
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, env=os.environ | limits, stdin=pipe, stdout=pipe, stderr=errors, text=True)
        try:
            yield Speaker(system, process, errors)
        finally:
            process.kill()
            process.communicate()


def _turns(sentences: list[str]) -> dict[str, list[list[str]]]:
    """A short text is a sentence, and a long one a turn's sentences together."""
    turns = [sentences[start : start + TURN] for start in range(0, len(sentences), TURN)]
    ended = [[f"{each}." if each[-1].isalnum() else each for each in turn] for turn in turns]
    return {"short": turns, "long": [[" ".join(turn)] for turn in ended]}


def summarize(timings: list[dict[str, float]]) -> Figures:
    seconds, speech = (sum(each[name] for each in timings) for name in ("seconds", "speech"))
    return {
        "texts": len(timings),
        "seconds": round(seconds, 4),
        "speech_seconds": round(speech, 2),
        "real_time_factor": round(seconds / speech, 6),
        "first_audio_ms": round(1000 * median(each["first"] for each in timings), 2),
    }


def _text_to_mel(speaker: Speaker, sentences: list[str]) -> Figures:
    """Voices differ in pace, so the sentence is cut to length for the voice at hand."""
    words = [word for each in sentences for word in re.findall(r"[\w']+", each.lower())]
    lengths: dict[str, float] = {}
    count = 24
    for _ in range(5):
        text = " ".join(islice(cycle(words), count)).capitalize() + "."
        lengths[text] = speaker.time("mel", [text])[0]["speech"]
        count = max(1, round(count * MEL_SPEECH_SECONDS / lengths[text]))
    text = min(lengths, key=lambda each: abs(lengths[each] - MEL_SPEECH_SECONDS))
    runs = [1000 * each["seconds"] for each in speaker.time("mel", [text] * MEL_RUNS)]
    figures = {"speech_seconds": lengths[text], "runs": len(runs), "mean_ms": mean(runs), "sd_ms": stdev(runs)}
    return {name: round(value, 2) for name, value in figures.items()}


def time_warm(systems: dict[str, Path], sentences: list[str], device: str, threads: int) -> Figures:
    figures: Figures = {}
    with ExitStack() as stack:
        speakers = {name: stack.enter_context(_speaker(name, path, device, threads)) for name, path in systems.items()}
        for speaker in speakers.values():
            speaker.time("waveform", WARM_UP)
        for length, turns in _turns(sentences).items():
            timings: dict[str, list[dict[str, float]]] = {name: [] for name in speakers}
            for texts in turns:
                for name, speaker in speakers.items():
                    time.sleep(SETTLE_SECONDS)
                    timings[name] += speaker.time("waveform", texts)
            figures[length] = {
                name: summarize(timings[name]) | {"peak_memory_mb": round(speaker.peak_memory_mb)}
                for name, speaker in speakers.items()
            }
        time.sleep(SETTLE_SECONDS)
        return figures | {"text_to_mel": _text_to_mel(speakers["edentts"], sentences)}


def time_cold(systems: dict[str, Path], sentences: list[str], starts: int) -> Figures:
    """Each command line as it comes, from its start to a finished file. The median of `starts`, in seconds."""
    commands = {
        "edentts": ["-c", "from edentts.pipelines.cli import main; main()", "say", "--voice", "{path}", "-o", "{file}"],
        "piper": ["-m", "piper", "--model", "{path}", "--output-file", "{file}"],
    }

    def start(system: str, text: str) -> float:
        with TemporaryDirectory() as folder:
            words = [word.format(path=systems[system], file=Path(folder, "speech.wav")) for word in commands[system]]
            began = time.perf_counter()
            result = subprocess.run([sys.executable, *words], input=text.encode(), capture_output=True)
            seconds = time.perf_counter() - began
        if result.returncode:
            raise _failure(system, result.stderr.decode(errors="replace"))
        return seconds

    figures: Figures = {}
    for length, turns in _turns(sentences).items():
        rounds = [{name: start(name, turns[0][0]) for name in systems} for _ in range(starts)]
        figures[length] = {name: round(median(each[name] for each in rounds), 3) for name in systems}
    return figures

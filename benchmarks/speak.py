"""Times `Voice.synthesize` beside Piper, taking turns in one run.

Usage: python benchmarks/speak.py VOICE SENTENCES [--threads N]
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import torch

from edentts import Voice
from edentts.stages.corpus.piper_voice import download_piper, load_piper

# Both libraries' idle threads spin for a while after a call, and would slow whichever system came next.
SETTLE_SECONDS = 0.3
TURN = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", type=Path)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    voice, piper = Voice.load(arguments.voice), load_piper(*download_piper(), arguments.threads, seed=1)
    systems: dict[str, Callable[[str], float]] = {
        "edentts": lambda text: len(voice.synthesize(text).samples) / voice.sample_rate,
        "piper": lambda text: sum(len(each.audio_float_array) / each.sample_rate for each in piper.synthesize(text)),
    }
    sentences = [line for line in arguments.sentences.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    for speak in systems.values():
        speak("One sentence warms it up.")
    audio, clock = dict.fromkeys(systems, 0.0), dict.fromkeys(systems, 0.0)
    for start in range(0, len(sentences), TURN):
        for name, speak in systems.items():
            time.sleep(SETTLE_SECONDS)
            began = time.perf_counter()
            audio[name] += sum(map(speak, sentences[start : start + TURN]))
            clock[name] += time.perf_counter() - began
    report = {
        "threads": arguments.threads,
        "times_real_time": {name: round(audio[name] / clock[name], 1) for name in systems},
        "lead_in_audio_a_second": round(audio["edentts"] / clock["edentts"] / (audio["piper"] / clock["piper"]), 2),
        "lead_in_sentences_a_second": round(clock["piper"] / clock["edentts"], 2),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()

"""Times a project's four recognizers and Whisper tiny on its test clips, from file to word.

Usage, in a built project with commands: python -m edentts.benchmarks.recognizers [--whisper-clips N]

Whisper is not told the words. Its transcript counts as right if it is the word, but for case and punctuation.
"""

import argparse
import json
import re
import time
from pathlib import Path

import numpy as np
import torch
import transformers

from edentts.model.audio.recording import read_mono
from edentts.model.recognizer.config import VARIANTS
from edentts.model.recognizer.recognizer import Recognizer
from edentts.stages import paths
from edentts.stages.commands.layout import commands_folder
from edentts.stages.params import load_params
from edentts.stages.tables import read_table

WHISPER, RATE, BATCH = "openai/whisper-tiny", 16_000, 8


def _show(name: str, said: list[str], heard: list[str | None], seconds: float, **more: float) -> None:
    accuracy = 100 * np.mean([a == b for a, b in zip(said, heard, strict=True)])
    figures = {"clips": len(said), "accuracy": accuracy, "clips_a_second": len(said) / seconds, **more}
    print(json.dumps({"model": name} | {key: round(value, 2) for key, value in figures.items()}), flush=True)


@torch.inference_mode()
def _whisper(files: list[Path], said: list[str]) -> None:
    transformers.logging.set_verbosity_error()
    processor = transformers.AutoProcessor.from_pretrained(WHISPER)
    model = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(WHISPER).eval()
    heard: list[str | None] = []
    began = time.perf_counter()
    for start in range(0, len(files), BATCH):
        clips = [read_mono(file, RATE) for file in files[start : start + BATCH]]
        features = processor(clips, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(features, max_new_tokens=6, language="en", task="transcribe")
        texts = processor.batch_decode(tokens, skip_special_tokens=True)
        heard += [" ".join(re.findall(r"\w+", text.lower())) for text in texts]
    _show(WHISPER, said, heard, time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whisper-clips", type=int, help="it hears only the first, which are in the order of hashes")
    count = parser.parse_args().whisper_clips
    clips, folder = read_table(paths.COMMANDS), commands_folder(load_params().recognition.source)
    clips = clips[clips.split == "test"]
    files, said = [folder / name for name in clips.name], list(clips.word)
    for variant in VARIANTS:
        recognizer = Recognizer.load(paths.RECOGNIZERS / str(variant))
        began = time.perf_counter()
        heard = [getattr(each, "word", None) for each in recognizer.recognize_many(files)]
        seconds, began = time.perf_counter() - began, time.perf_counter()
        singly = [recognizer.recognize(file).word for file in files[:count]]
        more = {
            "singly_a_second": len(singly) / (time.perf_counter() - began),
            "accuracy_on_whispers_clips": 100 * float(np.mean(np.array(singly) == said[:count])),
        }
        _show(recognizer.name, said, heard, seconds, **more)
    _whisper(files[:count], said[:count])


if __name__ == "__main__":
    main()

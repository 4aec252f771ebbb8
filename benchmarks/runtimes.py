"""Speaks a file's lines through an exported voice in a stock runtime, to 0001.wav, 0002.wav, ... for scoring.

Usage: python -m edentts.benchmarks.runtimes piper|wyoming|sherpa NAME.onnx LINES FOLDER
"""

import argparse
import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import sherpa_onnx
from piper import PiperVoice, SynthesisConfig
from wyoming.audio import AudioChunk, AudioStop
from wyoming.client import AsyncUnixClient
from wyoming.tts import Synthesize

from edentts.model.audio.waveform import Audio


def piper(model: Path, texts: Sequence[str], speaker: int = 0, speed: float = 1) -> list[np.ndarray]:
    voice, config = PiperVoice.load(model), SynthesisConfig(speaker_id=speaker, length_scale=1 / speed)
    return [np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text, config)]) for text in texts]


def sherpa(model: Path, texts: Sequence[str], speaker: int = 0, speed: float = 1) -> list[np.ndarray]:
    files = sherpa_onnx.OfflineTtsVitsModelConfig(model=str(model), tokens=str(model.with_name("tokens.txt")))
    voice = sherpa_onnx.OfflineTts(sherpa_onnx.OfflineTtsConfig(sherpa_onnx.OfflineTtsModelConfig(vits=files)))
    config, phonemizer = sherpa_onnx.GenerationConfig(), PiperVoice.load(model)
    # By default it shortens every silence, which would hide a wrong length.
    config.sid, config.speed, config.silence_scale = speaker, speed, 1

    def speak(text: str) -> np.ndarray:
        # From version 2 it has no phonemizer of its own, for any Piper voice.
        config.phoneme_codepoints = [list(map(ord, sentence)) for sentence in phonemizer.phonemize(text)]
        return np.array(voice.generate(text, config).samples, np.float32)

    return list(map(speak, texts))


async def _ask(socket: Path, text: str) -> np.ndarray:
    audio = b""
    async with AsyncUnixClient(socket) as client:
        await client.write_event(Synthesize(text).event())
        while (event := await client.read_event()) and not AudioStop.is_type(event.type):
            audio += AudioChunk.from_event(event).audio if AudioChunk.is_type(event.type) else b""
    return np.frombuffer(audio, "<i2") / np.float32(32768)


def wyoming(model: Path, texts: Sequence[str], speaker: int = 0, speed: float = 1) -> list[np.ndarray]:
    with TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        options = {"voice": model.stem, "data-dir": model.parent, "speaker": speaker, "length-scale": 1 / speed}
        command = [sys.executable, "-m", "wyoming_piper", f"--uri=unix://{socket}"]
        with subprocess.Popen([*command, *(f"--{name}={value}" for name, value in options.items())]) as server:
            try:
                while not socket.exists() and server.poll() is None:
                    time.sleep(0.05)
                return [asyncio.run(_ask(socket, text)) for text in texts]
            finally:
                server.kill()


RUNTIMES = {"piper": piper, "wyoming": wyoming, "sherpa": sherpa}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runtime", choices=RUNTIMES)
    for argument in ("model", "lines", "folder"):
        parser.add_argument(argument, type=Path)
    arguments = parser.parse_args()
    rate = json.loads(Path(f"{arguments.model}.json").read_bytes())["audio"]["sample_rate"]
    lines = list(filter(str.strip, arguments.lines.read_text(encoding="utf-8").splitlines()))
    for number, samples in enumerate(RUNTIMES[arguments.runtime](arguments.model, lines), 1):
        Audio(samples, rate).save(arguments.folder / f"{number:04}.wav")

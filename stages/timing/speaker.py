"""One system in a process of its own, so that its memory and threads are its own. It imports only what it speaks with.

Usage: python -m edentts.stages.timing.speaker SYSTEM PATH DEVICE THREADS; then a line of JSON for each request.
"""

import json
import re
import resource
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from edentts.stages.exits import plain_errors

# Each takes a text, and yields the seconds of speech in each part as that part is ready.
Paths = dict[str, Callable[[str], Iterator[float]]]


def _edentts(folder: Path, device: str, threads: int) -> Paths:
    from edentts import Voice

    voice = Voice.load(folder, device, threads)

    def mel(text: str) -> Iterator[float]:
        yield len(voice.spectrogram(text)) * voice.card.mel.hop / voice.sample_rate

    return {"mel": mel, "waveform": lambda text: (len(each.samples) / each.sample_rate for each in voice.stream(text))}


def _piper(model: Path, device: str, threads: int) -> Paths:
    import onnxruntime
    from piper import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # As Piper's own --cuda has it.
    provider = ("CUDAExecutionProvider", {"cudnn_conv_algo_search": "HEURISTIC"})
    session = onnxruntime.InferenceSession(model, options, [provider if device == "cuda" else "CPUExecutionProvider"])
    piper = PiperVoice(session, PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())))
    return {
        "waveform": lambda text: (len(each.audio_float_array) / each.sample_rate for each in piper.synthesize(text))
    }


def time_parts(parts: Callable[[str], Iterator[float]], text: str) -> dict[str, float]:
    began = time.perf_counter()
    ready = [(time.perf_counter() - began, speech) for speech in parts(text)]
    return {"first": ready[0][0], "seconds": ready[-1][0], "speech": sum(speech for _, speech in ready)}


def peak_megabytes() -> float:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # Linux's `ru_maxrss` starts from the size of the parent process.
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def main(system: str, path: str, device: str, threads: str) -> None:
    paths = {"edentts": _edentts, "piper": _piper}[system](Path(path), device, int(threads))
    for line in sys.stdin:
        output, texts = json.loads(line)
        answer: dict[str, Any] = {"timings": [time_parts(paths[output], text) for text in texts]}
        print(json.dumps(answer | {"peak_memory_mb": peak_megabytes()}), flush=True)


if __name__ == "__main__":
    with plain_errors():
        main(*sys.argv[1:])

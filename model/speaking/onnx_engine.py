"""Speaks through ONNX Runtime, on the CPU."""

import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime

from edentts.model.speaking.request import Request

MOST_THREADS = 8  # past this, the text front end cannot keep them busy


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A sentence's products are too small to share out, so threads take a sentence each.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # no two sentences have the same shapes
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OnnxEngine:
    def __init__(self, graphs: dict[str, bytes], threads: int | None) -> None:
        """Empties `graphs` as it goes, to keep the peak of memory low."""
        self._acoustic, self._vocoder = _session(graphs.pop("acoustic")), _session(graphs.pop("vocoder"))
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._threads = threads or min(cores, MOST_THREADS)

    def durations(self, request: Request) -> np.ndarray:
        return self._predict(request)[2][0]

    def spectrogram(self, request: Request) -> np.ndarray:
        return self._predict(request)[0][0]

    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> np.ndarray:
        frames = {"mel": np.asarray(mel, np.float32)[None], "log_pitch": np.asarray(log_pitch, np.float32)[None]}
        return self._vocoder.run(None, frames)[0][0]

    def speak(self, requests: Iterable[Request]) -> Iterator[np.ndarray]:
        requests = iter(requests)
        # The first is not kept waiting by those after it.
        yield from map(self._speak, requests if self._threads == 1 else itertools.islice(requests, 1))
        with ThreadPoolExecutor(self._threads) as pool:
            started = (pool.submit(self._speak, request) for request in requests)
            pending = deque(itertools.islice(started, 2 * self._threads))
            while pending:
                yield pending.popleft().result()
                pending.extend(itertools.islice(started, 1))

    def _predict(self, request: Request) -> list[np.ndarray]:
        tokens, speakers = np.array([request.tokens], np.int64), np.array([request.speaker], np.int64)
        return self._acoustic.run(None, {"tokens": tokens, "speakers": speakers, "scales": request.scales[None]})

    def _speak(self, request: Request) -> np.ndarray:
        mel, log_pitch, _ = self._predict(request)
        return self.vocode(mel[0], log_pitch[0])

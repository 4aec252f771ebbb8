"""Runs `dvc repro` in the current project, and reports each stage's seconds and peak memory.

Usage: python -m edentts.benchmarks.build
"""

import json
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

SAMPLE_SECONDS = 0.5


def _resident_bytes(root: psutil.Process) -> int:
    """Of the whole process tree. Pages that processes share count once for each, so it errs high."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in (root, *root.children(recursive=True)):
            total += process.memory_info().rss
    return total


def main() -> None:
    starts = {"dvc": time.perf_counter()}
    peaks: dict[str, int] = {}
    build = psutil.Popen(["dvc", "repro"], stdout=subprocess.PIPE, text=True)

    def follow() -> None:
        for line in build.stdout:
            if stage := re.match(r"Running stage '(.+)'", line):
                starts[stage[1]] = time.perf_counter()

    threading.Thread(target=follow, daemon=True).start()
    while build.poll() is None:
        stage = list(starts)[-1]
        peaks[stage] = max(peaks.get(stage, 0), _resident_bytes(build))
        with suppress(psutil.TimeoutExpired):
            build.wait(SAMPLE_SECONDS)
    ends = [*list(starts.values())[1:], time.perf_counter()]
    for (stage, start), end in zip(starts.items(), ends, strict=True):
        print(json.dumps({"stage": stage, "seconds": round(end - start, 1), "gb": round(peaks.get(stage, 0) / 1e9, 2)}))
    print(json.dumps({"seconds": round(ends[-1] - starts["dvc"], 1), "gb": round(max(peaks.values()) / 1e9, 2)}))
    sys.exit(build.wait())


if __name__ == "__main__":
    main()

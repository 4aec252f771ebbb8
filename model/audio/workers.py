"""Spreads work on many recordings over the processor's cores."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits
from tqdm import tqdm

Result = TypeVar("Result")

CLIPS_FOR_A_POOL = 200  # for fewer, workers take longer to start than they save
FEWEST_IN_A_BATCH, MOST_IN_A_BATCH, USUAL_BATCHES = 64, 1024, 16
HEAP_BYTES = 30 * 2**20


def worker_count(clips: int) -> int:
    return effective_n_jobs(-1) if clips >= CLIPS_FOR_A_POOL else 1


def batches(recordings: list[str], size: int) -> list[list[str]]:
    return [recordings[start : start + size] for start in range(0, len(recordings), size)]


def _on_one_thread(work: Callable[[dict[str, Path]], Result], files: dict[str, Path]) -> tuple[Result, int]:
    # Once it has freed a block this large, glibc keeps smaller ones instead of faulting in new pages for each clip.
    np.empty(HEAP_BYTES, np.uint8)
    # The last bits of a product depend on the number of threads, and other bits would make DVC train again.
    with threadpool_limits(1):
        return work(files), len(files)


def in_batches(work: Callable[[dict[str, Path]], Result], files: dict[str, Path], label: str) -> Iterator[Result]:
    """The result of each batch of `files`, as it is done. The batches are the same on any machine."""
    size = min(max(-(-len(files) // USUAL_BATCHES), FEWEST_IN_A_BATCH), MOST_IN_A_BATCH)
    # Absolute, because workers outlive a change of folder.
    jobs = ({name: files[name].absolute() for name in batch} for batch in batches(sorted(files), size))
    pool = Parallel(worker_count(len(files)), return_as="generator_unordered", batch_size=1)
    with tqdm(desc=label, total=len(files), unit=" clips", delay=2, leave=False) as progress:
        for result, count in pool(delayed(_on_one_thread)(work, job) for job in jobs):
            progress.update(count)
            yield result

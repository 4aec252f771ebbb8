"""Searching what MLflow, Prefect and torch import for garbage takes up to a quarter of a short command."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Only for our own processes, never a user's program."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)

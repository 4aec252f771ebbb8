"""Prefect flows. This module is light, so that the command line can list them without importing Prefect.

A flow is a line in `FLOWS` and a module here of the same name, with two functions: `add_arguments(parser)`, and a
`@flow` named as the module, whose parameters are those arguments. It runs in the project's folder, and what it gives
to `get_run_logger()` is shown.
"""

from importlib import import_module
from types import ModuleType
from typing import Any

FLOWS = {
    "train": "build the voice, with a task for each stage",
    "listening-test": "make a blinded MOS study, and score its ratings",
    "ablation": "compare the paper's three ways to guide attention",
    "benchmark": "time the voice beside Piper",
    "retrain": "learn from what is new in incoming/, and keep the result if it is no worse",
}


def load_flow(name: str) -> tuple[ModuleType, Any]:
    function = name.replace("-", "_")
    module = import_module(f"{__name__}.{function}")
    return module, getattr(module, function)

"""Recordings in, a voice out."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edentts.model.voice import Voice

__all__ = ["Voice"]

# Each library reads its switch as it is imported, so they are set before any of them can be.
for _switch in ("DVC_NO_ANALYTICS", "HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY"):
    os.environ.setdefault(_switch, "1")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")


def __getattr__(name: str) -> Any:
    # Lazy, so that stages and commands that never speak do not wait for torch.
    if name == "Voice":
        from edentts.model.voice import Voice

        return Voice
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Recordings in, a voice out."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edentts.model.voice import Voice

__all__ = ["Voice"]

# Each library reads its switch as it is imported, so they are set before any of them can be.
for _switch in ("DO_NOT_TRACK", "DVC_NO_ANALYTICS", "HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY"):
    os.environ.setdefault(_switch, "1")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
for _switch in (
    "SERVER_ANALYTICS_ENABLED",
    "CLOUD_ENABLE_ORCHESTRATION_TELEMETRY",
    "TELEMETRY_ENABLE_RESOURCE_METRICS",
):
    os.environ.setdefault(f"PREFECT_{_switch}", "false")


def __getattr__(name: str) -> Any:
    # Lazy, so that stages and commands that never speak do not wait for torch.
    if name == "Voice":
        from edentts.model.voice import Voice

        return Voice
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Recordings in, a voice out."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edentts.model.recognizer.recognizer import Recognizer
    from edentts.stages.voices import Voice

__all__ = ["Recognizer", "Voice"]

# Each library reads its switch as it is imported, so they are set before any of them can be.
TELEMETRY_OFF = {
    "DO_NOT_TRACK": "1",
    "DVC_NO_ANALYTICS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "ORT_DISABLE_TELEMETRY": "1",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
for _switch, _value in TELEMETRY_OFF.items():
    os.environ.setdefault(_switch, _value)


def __getattr__(name: str) -> Any:
    # Lazy, so that stages and commands that never speak do not wait for torch.
    if name == "Voice":
        from edentts.stages.voices import Voice

        return Voice
    if name == "Recognizer":
        from edentts.model.recognizer.recognizer import Recognizer

        return Recognizer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

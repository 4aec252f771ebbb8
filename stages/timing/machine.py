"""What a benchmark ran on."""

import json
import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any

import joblib
import psutil

GPU_PROBE = "import json, torch; print(json.dumps(torch.cuda.get_device_name() if torch.cuda.is_available() else None))"


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else []
    return names[0] if names else platform.processor() or platform.machine()


def _gpu() -> str | None:
    if not shutil.which("nvidia-smi"):
        return None
    return json.loads(subprocess.run([sys.executable, "-c", GPU_PROBE], capture_output=True).stdout or "null")


def describe_machine() -> dict[str, Any]:
    owners = packages_distributions()
    libraries = [name for module in ("torch", "onnxruntime", "piper") for name in owners.get(module, [])]
    return {
        "processor": _processor(),
        "cores": joblib.cpu_count(only_physical_cores=True),  # within this process's affinity and container
        "memory_gb": round(psutil.virtual_memory().total / 1e9, 1),
        "gpu": _gpu(),
        "system": platform.platform(),
        "versions": {"python": platform.python_version()} | {name: version(name) for name in ("edentts", *libraries)},
    }


def piper_has_cuda() -> bool:
    import onnxruntime

    return "CUDAExecutionProvider" in onnxruntime.get_available_providers()

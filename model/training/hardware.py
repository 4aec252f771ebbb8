"""Where and in what precision a model trains."""

import ctypes
import platform

import torch

from edentts.model.errors import require
from edentts.model.training.config import HardwareConfig

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def pick_device(config: HardwareConfig) -> torch.device:
    available = torch.cuda.is_available()
    require(available or config.device != "cuda", "hardware.device is cuda, but torch finds no GPU; set it to auto")
    return torch.device("cuda" if available and config.device != "cpu" else "cpu")


def uses_bf16(config: HardwareConfig, device: torch.device) -> bool:
    """Emulated bf16 is many times slower than fp32, so `auto` asks for the real instructions."""
    if config.precision != "auto":
        return config.precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def tune_process() -> None:
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # glibc hands each step's activations back to the kernel, and the next step faults them in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(M_TRIM_THRESHOLD, 1 << 30)

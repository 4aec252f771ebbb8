"""Where and in what precision a model runs."""

import ctypes
import importlib.util
import os
import platform

import torch

from edentts.model.errors import require
from edentts.model.training.config import HardwareConfig

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
CPU_FRAMES_AT_ONCE = 4000
GPU_FRAMES_A_GIGABYTE = 1500  # the paper's network takes about 0.2 GB for as many
STEPS_WORTH_COMPILING = 20_000


def pick_device(config: HardwareConfig) -> torch.device:
    gpus = torch.cuda.device_count()
    require(gpus > 0 or config.device != "cuda", "hardware.device is cuda, but torch finds no GPU; set it to auto")
    if not gpus or config.device == "cpu":
        return torch.device("cpu")
    require(config.processes <= gpus, f"hardware.processes is {config.processes}, but there are {gpus} GPUs; lower it")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))


def fastest_precision(device: torch.device) -> str:
    """Emulated half precision is many times slower than fp32, so this asks for the real instructions."""
    if device.type == "cuda":
        major, _ = torch.cuda.get_device_capability(device)
        return "bf16" if major >= 8 else "fp16" if major == 7 else "fp32"
    capabilities = torch.cpu.get_capabilities()
    return "bf16" if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else "fp32"


def autocast(device: torch.device, precision: str) -> torch.autocast:
    if precision == "fp32":
        return torch.autocast(device.type, enabled=False)
    return torch.autocast(device.type, PRECISIONS[precision], cache_enabled=False)


def memory_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        return torch.cuda.get_device_properties(device).total_memory
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def frames_at_once(config: HardwareConfig, device: torch.device) -> int:
    fitting = GPU_FRAMES_A_GIGABYTE * memory_bytes(device) // 10**9 if device.type == "cuda" else CPU_FRAMES_AT_ONCE
    return config.frames_at_once or fitting


def compiling_pays(config: HardwareConfig, device: torch.device, steps: int) -> bool:
    if config.compile != "auto":
        return config.compile == "always"
    if device.type != "cuda" or steps < STEPS_WORTH_COMPILING:
        return False
    return torch.cuda.get_device_capability(device)[0] >= 8 and importlib.util.find_spec("triton") is not None


def tune_process() -> None:
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # glibc hands each step's activations back to the kernel, and the next step faults them in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(M_TRIM_THRESHOLD, 1 << 30)

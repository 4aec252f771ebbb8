"""Starts a training stage as one process, or under torchrun as `params.yaml` says."""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from edentts.model.errors import require
from edentts.model.training import group
from edentts.model.training.config import HardwareConfig
from edentts.model.training.hardware import pick_device
from edentts.stages.exits import BAD_INPUT, plain_errors
from edentts.stages.params import Params, load_params
from edentts.stages.runner import run_stage
from edentts.stages.tracking import Run

MACHINE = "EDENTTS_MACHINE"
ATTEMPTS = 4


def run_training_stage(name: str, work: Callable[[Params, Run | None], None]) -> None:
    """Only the first process is given a run, and only it may write."""
    with plain_errors():
        params = load_params()
        hardware = params.hardware
        device = pick_device(hardware)
        if not group.under_torchrun() and hardware.processes * hardware.machines > 1:
            sys.exit(_launch(name, hardware))
        if group.under_torchrun():
            threading.Thread(target=_leave_with_parent, args=[os.getppid()], daemon=True).start()
        with group.joined(device):
            if group.rank() == 0:
                run_stage(name, work)
            else:
                work(params, None)


def _leave_with_parent(parent: int) -> None:
    """torchrun gives each process a session of its own, so killing `dvc repro` would leave them training."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _meeting(hardware: HardwareConfig, folder: Path) -> list[str]:
    if hardware.first_machine and hardware.machines > 1:
        machine = os.environ.get(MACHINE, "0")
        require(
            machine.isdecimal() and int(machine) < hardware.machines,
            f"{MACHINE} must be from 0 to {hardware.machines - 1}, not {machine!r}",
        )
        host, _, port = hardware.first_machine.rpartition(":")
        return [f"--node-rank={machine}", f"--master-addr={host}", f"--master-port={port}"]
    # torch's TCP store listens on every interface, so one machine's processes meet in files and talk on loopback.
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    os.environ.update(GLOO_SOCKET_IFNAME=loopback, NCCL_SOCKET_IFNAME=loopback, TORCH_DISABLE_SHARE_RDZV_TCP_STORE="1")
    os.environ[group.MEETING_PLACE] = (folder / "workers").as_uri()
    return ["--rdzv-backend=c10d", f"--rdzv-endpoint={folder / 'agent'}", "--rdzv-conf=store_type=file"]


def _launch(name: str, hardware: HardwareConfig) -> int:
    import torch
    from torch.distributed import run as torchrun
    from torch.distributed.elastic.multiprocessing.api import SignalException
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError

    os.environ.setdefault("OMP_NUM_THREADS", str(max(torch.get_num_threads() // hardware.processes, 1)))
    sizes = [f"--nnodes={hardware.machines}", f"--nproc-per-node={hardware.processes}"]
    for attempts_left in reversed(range(ATTEMPTS)):
        with tempfile.TemporaryDirectory() as folder:
            arguments = [*sizes, *_meeting(hardware, Path(folder)), "--module", f"edentts.stages.{name}"]
            try:
                torchrun.run(torchrun.parse_args(arguments))
                return 0
            except SignalException as stopped:
                return 128 + stopped.sigval
            except ChildFailedError as error:
                # torchrun's own restarts would repeat bad input too.
                if any(failure.exitcode == BAD_INPUT for failure in error.failures.values()):
                    return BAD_INPUT
        if attempts_left:
            print("A training process died; starting them all again from the checkpoint", file=sys.stderr)
    return 1

"""Picks the fastest engine for a voice and a device."""

import re

from edentts.model.errors import require
from edentts.model.speaking.request import Engine
from edentts.model.voice_folder import StoredVoice


def load_engine(stored: StoredVoice, device: str, threads: int | None, hifigan: str | None) -> Engine:
    require(bool(re.fullmatch(r"cpu|cuda(:\d+)?", device)), f"device must be cpu, cuda or cuda:N, not {device!r}")
    require(threads is None or threads > 0, f"threads must be 1 or more, not {threads}")
    if device == "cpu" and hifigan is None and stored.has_graphs:
        from edentts.model.speaking.onnx_engine import OnnxEngine

        return OnnxEngine(stored.graphs(), threads)
    return _torch_engine(stored, device, threads, hifigan)


def _torch_engine(stored: StoredVoice, device: str, threads: int | None, hifigan: str | None) -> Engine:
    import torch

    from edentts.model.speaking.models import load_models
    from edentts.model.speaking.torch_engine import TorchEngine
    from edentts.model.vocoder.hifigan_files import find_generator
    from edentts.model.vocoder.hifigan_weights import load_hifigan

    place = torch.device(device)
    require(device == "cpu" or (place.index or 0) < torch.cuda.device_count(), f"torch finds no {device}; use cpu")
    if threads:
        torch.set_num_threads(threads)
    acoustic, vocoder = load_models(stored.card, stored.read("weights"))
    if hifigan is not None:
        vocoder = load_hifigan(find_generator(hifigan), stored.card.mel)
    return TorchEngine(acoustic, vocoder, place)

"""Loads an original HiFi-GAN checkpoint."""

from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from edentts.model.audio.config import MelConfig
from edentts.model.errors import InputError
from edentts.model.vocoder.hifigan import HifiGan
from edentts.model.vocoder.hifigan_files import CONFIG, read_config

# Weight norm's two tensors, under torch's old names and its new ones.
DIRECTION_AND_GAIN = {"weight_v": "weight_g", "parametrizations.weight.original1": "parametrizations.weight.original0"}


def _read(generator: Path) -> dict[str, Tensor]:
    try:
        if generator.suffix == ".safetensors":
            return safetensors.torch.load_file(generator)
        saved = torch.load(generator, map_location="cpu", weights_only=True)
        return {name: tensor.float() for name, tensor in saved.get("generator", saved).items()}
    except Exception as error:  # a damaged file can fail in any way
        raise InputError(f"{generator} is damaged, or holds more than a generator's tensors; get it again") from error


def load_hifigan(generator: Path, mel: MelConfig) -> HifiGan:
    model, tensors = HifiGan(read_config(generator, mel), mel), _read(generator)
    try:
        for direction_name, gain_name in DIRECTION_AND_GAIN.items():
            for layer in [name.removesuffix(direction_name) for name in tensors if name.endswith(direction_name)]:
                direction, gain = tensors.pop(layer + direction_name), tensors.pop(layer + gain_name)
                tensors[layer + "weight"] = direction * gain / direction.norm(dim=(1, 2), keepdim=True)
        model.load_state_dict({name: each[:, :, None] if each.ndim == 3 else each for name, each in tensors.items()})
    except (RuntimeError, KeyError) as error:
        raise InputError(
            f"{generator} is not the generator that its {CONFIG} describes; get the two together"
        ) from error
    return model.eval()

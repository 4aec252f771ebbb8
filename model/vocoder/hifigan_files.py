"""Finds an original HiFi-GAN checkpoint, and checks that it hears the mels that a voice makes. Needs no torch."""

import json
import math
import re
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from edentts.model.audio.config import MelConfig
from edentts.model.errors import InputError, require
from edentts.model.vocoder.config import HifiGanConfig

HUB = "hf:"
CONFIG = "config.json"
# The original names are generator_v1 and g_02500000. do_02500000 holds the discriminators.
GENERATOR = re.compile(r"(?!do_|\.)(generator[^.]*|g_\d+|.*\.(safetensors|pt|pth|bin|ckpt|pth\.tar))", re.IGNORECASE)


def _choose_generator(names: list[str], place: str) -> str:
    require(CONFIG in names, f"{place} has no {CONFIG}; name the folder that holds it and HiFi-GAN's generator")
    found = sorted(filter(GENERATOR.fullmatch, names))
    found = [name for name in found if name.endswith(".safetensors")] or found
    require(bool(found), f"{place} has no generator, such as generator_v1 or g_02500000, beside its {CONFIG}; add it")
    one_run = all(re.fullmatch(r"g_\d{8}", name) for name in found)
    require(len(found) == 1 or one_run, f"{place} has several generators ({', '.join(found)}); name the file of one")
    return found[-1]


def _from_hub(source: str) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files

    parts = source.removeprefix(HUB).strip("/").split("/")
    require(len(parts) >= 2, f"{source}: write it as {HUB}OWNER/NAME, with /FOLDER after it if need be")
    repository, inside = "/".join(parts[:2]), Path(*parts[2:])
    try:
        files = list(map(Path, list_repo_files(repository)))
        if inside not in files:
            inside /= _choose_generator([file.name for file in files if file.parent == inside], source)
        hf_hub_download(repository, inside.with_name(CONFIG).as_posix())
        return Path(hf_hub_download(repository, inside.as_posix()))
    except InputError:
        raise
    except Exception as error:  # the client lets those of its HTTP library through
        raise InputError(f"cannot get {source} from Hugging Face; check the name and the connection") from error


def find_generator(source: str) -> Path:
    """`source` is a folder, the generator's file in one, or hf:OWNER/NAME[/FOLDER]."""
    if source.startswith(HUB):
        return _from_hub(source)
    path = Path(source).expanduser()
    require(bool(source) and path.exists(), f"no HiFi-GAN at {source!r}; name its folder, or {HUB}OWNER/NAME")
    return path / _choose_generator([file.name for file in path.iterdir()], source) if path.is_dir() else path


def read_config(generator: Path, mel: MelConfig) -> HifiGanConfig:
    file = generator.with_name(CONFIG)
    require(file.is_file(), f"{file} is missing; put HiFi-GAN's {CONFIG} beside its generator")
    try:
        document = json.loads(file.read_bytes())
        config = TypeAdapter(HifiGanConfig).validate_python(document)
    except ValidationError as error:
        fault = error.errors()[0]
        problem = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
        raise InputError(f"{file}: {problem}; use the {CONFIG} of the original HiFi-GAN") from error
    except ValueError as error:
        raise InputError(f"{file} is not JSON ({error}); get it again") from error
    if document.get("fmax", 0) is None:
        document["fmax"] = document.get("sampling_rate", 0) / 2  # as librosa reads it
    document["product of upsample_rates"] = math.prod(config.upsample_rates)
    wanted = {
        "sampling_rate": ("mel.sample_rate", mel.sample_rate),
        "n_fft": ("mel.fft_size", mel.fft_size),
        "win_size": ("mel.fft_size", mel.fft_size),
        "hop_size": ("mel.hop", mel.hop),
        "product of upsample_rates": ("mel.hop", mel.hop),
        "num_mels": ("mel.bands", mel.bands),
        "fmin": ("lowest frequency", 0),
        "fmax": ("mel.max_hz", mel.max_hz),
    }
    clashes = [
        f"its {theirs} is {document.get(theirs, 'missing')}, and the voice's {ours} is {value}"
        for theirs, (ours, value) in wanted.items()
        if document.get(theirs) != value
    ]
    require(not clashes, f"{file}: {'; '.join(clashes)}. Use a HiFi-GAN with the voice's mel settings")
    return config

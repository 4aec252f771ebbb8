"""From the `vocoder` setting to a HiFi-GAN's generator file."""

import tarfile
from pathlib import Path

from edentts.model.audio.config import MelConfig
from edentts.model.errors import require
from edentts.model.vocoder.hifigan_files import CONFIG, HUB, find_generator, read_config
from edentts.stages.corpus.sources import corpus_folder, source_digest
from edentts.stages.corpus.urls import is_url
from edentts.stages.digests import file_digests, value_digest


def _is_packed(source: str) -> bool:
    # A torch checkpoint is a zip file too, so a zip goes by its name.
    path = Path(source).expanduser()
    return is_url(source) or (path.is_file() and (path.suffix.lower() == ".zip" or tarfile.is_tarfile(path)))


def is_at_hand(source: str) -> bool:
    return not (source.startswith(HUB) or _is_packed(source))


def generator_file(source: str) -> Path:
    if not _is_packed(source):
        return find_generator(source)
    configs = sorted(corpus_folder(source, 0).rglob(CONFIG))
    require(len(configs) == 1, f"{source} has {len(configs)} files named {CONFIG}; unpack it, and name one HiFi-GAN")
    return find_generator(str(configs[0].parent))


def vocoder_digest(source: str | None, mel: MelConfig) -> str:
    """It fetches nothing, and refuses a HiFi-GAN at hand that does not fit."""
    if source and is_at_hand(source):
        generator = find_generator(source)
        read_config(generator, mel)
        return value_digest(file_digests([generator, generator.with_name(CONFIG)]))
    return source_digest(source, 0) if source and _is_packed(source) else value_digest(source)

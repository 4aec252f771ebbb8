"""Voices by their folder, or by their address in the MLflow model registry."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from edentts.model import voice

REGISTRY = "models:/"


@contextmanager
def voice_folder(place: str | os.PathLike[str]) -> Iterator[Path]:
    if not os.fspath(place).startswith(REGISTRY):
        yield Path(place)
        return
    from edentts.stages.tracking.registry import download_voice

    with TemporaryDirectory() as folder:
        yield download_voice(os.fspath(place), Path(folder))


class Voice(voice.Voice):
    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        device: str = "cpu",
        threads: int | None = None,
        vocoder: str | os.PathLike[str] | None = None,
    ) -> Self:
        """`folder` may be `models:/NAME@ALIAS` or `models:/NAME/VERSION`. `vocoder` names a HiFi-GAN to use."""
        with voice_folder(folder) as local:
            return super().load(local, device, threads, vocoder)

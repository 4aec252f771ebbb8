"""Synthetic speech, in memory and in files."""

import os
import struct
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from edentts.model.errors import InputError, require
from edentts.model.files import replacing

FORMATS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "OGG", ".mp3": "MP3"}
COMMENT = "Synthetic speech"


@dataclass(frozen=True)
class Audio:
    samples: np.ndarray  # mono float32, within ±1
    sample_rate: int

    def save(self, path: str | os.PathLike[str]) -> None:
        write_speech(Path(path), [self.samples], self.sample_rate)


def write_speech(path: Path, chunks: Iterable[np.ndarray], sample_rate: int) -> None:
    """Writes `chunks` as they come, to a file whose metadata says that it is synthetic."""
    require(path.suffix.lower() in FORMATS, f"{path}: the name must end in one of {', '.join(FORMATS)}")
    try:
        with (
            replacing(path) as scratch,
            soundfile.SoundFile(scratch, "w", sample_rate, 1, format=FORMATS[path.suffix.lower()]) as file,
        ):
            file.comment = COMMENT
            for chunk in chunks:
                # libsndfile's Vorbis encoder overflows the stack on one very long write.
                for start in range(0, len(chunk), sample_rate):
                    file.write(_pcm(chunk[start : start + sample_rate]))
    except (OSError, soundfile.LibsndfileError) as error:
        raise InputError(f"cannot write {path}; choose a writable file on a disk with room") from error


def pipe_speech(descriptor: int, chunks: Iterable[np.ndarray], sample_rate: int) -> None:
    """A WAV of unknown length, which libsndfile cannot write. A player may stop listening at any time."""
    unknown, comment = 0xFFFFFFFF, COMMENT.encode() + b"\0\0"
    header = struct.pack("<4sI8sIHHIIHH", b"RIFF", unknown, b"WAVEfmt ", 16, 1, 1, sample_rate, 2 * sample_rate, 2, 16)
    header += struct.pack("<4sI8sI", b"LIST", 12 + len(comment), b"INFOICMT", len(comment)) + comment
    header += struct.pack("<4sI", b"data", unknown)
    with suppress(BrokenPipeError), os.fdopen(descriptor, "wb", closefd=False) as pipe:
        for chunk in chunks:
            pipe.write(header + _pcm(chunk).tobytes())
            pipe.flush()
            header = b""


def _pcm(samples: np.ndarray) -> np.ndarray:
    return np.rint(samples.clip(-1, 1) * np.float32(32767)).astype("<i2")

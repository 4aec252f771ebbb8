"""Extraction that writes plain files inside one folder, and nothing else."""

import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from tqdm import tqdm

from edentts.model.errors import InputError, require

MAX_BYTES = 200 << 30
MAX_FILES = 2_000_000
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 100 << 20


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    """The name, size and content of all but folders. Links and devices have no content."""
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for member in tar:
                if not member.isdir():
                    yield member.name, member.size, tar.extractfile(member) if member.isfile() else None
    else:
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, zipped.open(entry)


def extract(archive: Path, folder: Path, shown_as: str) -> None:
    """`folder` appears only when it is whole."""
    scratch = folder.with_name(folder.name + ".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    room = min(max(MAX_EXPANSION * archive.stat().st_size, ALWAYS_ALLOWED_BYTES), MAX_BYTES)
    remedy = "if you trust it, unpack it yourself and name the folder"
    try:
        for count, (name, size, content) in enumerate(tqdm(_members(archive), desc="extract", unit=" files"), 1):
            # Windows' rules split at both kinds of slash, and know both kinds of absolute path.
            path = PureWindowsPath(name)
            require(
                not path.anchor and ".." not in path.parts, f"{shown_as}: {name!r} leads out of the archive; {remedy}"
            )
            if content is None:
                raise InputError(f"{shown_as}: {name!r} is a link or a device; {remedy}")
            room -= size
            require(room >= 0 and count <= MAX_FILES, f"{shown_as} unpacks to far more than recordings do; {remedy}")
            target = scratch.joinpath(*path.parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            with content, target.open("wb") as file:
                shutil.copyfileobj(content, file)
        scratch.rename(folder)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError) as error:
        raise InputError(
            f"{shown_as} is not a whole, unencrypted zip or tar archive ({error}); get it again"
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)

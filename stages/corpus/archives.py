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
from edentts.stages.corpus.tree import MAX_DEPTH, MAX_FILES

MAX_BYTES = 200 << 30
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 100 << 20
REMEDY = "if you trust it, unpack it yourself and name the folder"


def _members(archive: Path, shown_as: str) -> Iterator[tuple[str, IO[bytes] | None]]:
    """The name and content of all but folders. Links and devices have no content."""
    room = min(max(MAX_EXPANSION * archive.stat().st_size, ALWAYS_ALLOWED_BYTES), MAX_BYTES)
    too_much = f"{shown_as} unpacks to far more than recordings do; {REMEDY}"
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:  # it has no index, so sizes are known only as they come
            for count, member in enumerate(tar, 1):
                room -= member.size
                require(room >= 0 and count <= MAX_FILES, too_much)
                if not member.isdir():
                    yield member.name, tar.extractfile(member) if member.isfile() else None
    else:
        # Some archivers write UTF-8 names without saying so.
        with zipfile.ZipFile(archive, metadata_encoding="utf-8") as zipped:
            entries = zipped.infolist()
            require(sum(entry.file_size for entry in entries) <= room and len(entries) <= MAX_FILES, too_much)
            for entry in entries:
                if not entry.is_dir():
                    yield entry.filename, zipped.open(entry)


def extract(archive: Path, folder: Path, shown_as: str) -> None:
    """`folder` appears only when it is whole."""
    scratch = folder.with_name(folder.name + ".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        for name, content in tqdm(_members(archive, shown_as), desc="extract", unit=" files"):
            # Windows' rules split at both kinds of slash, and know both kinds of absolute path.
            path = PureWindowsPath(name)
            require(
                not path.anchor and ".." not in path.parts, f"{shown_as}: {name!r} leads out of the archive; {REMEDY}"
            )
            require(len(path.parts) <= MAX_DEPTH + 1, f"{shown_as} has folders over {MAX_DEPTH} deep; {REMEDY}")
            if content is None:
                raise InputError(f"{shown_as}: {name!r} is a link or a device; {REMEDY}")
            target = scratch.joinpath(*path.parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            with content, target.open("wb") as file:
                shutil.copyfileobj(content, file)
        scratch.rename(folder)
    except UnicodeDecodeError as error:
        raise InputError(f"{shown_as} has file names that are not UTF-8; {REMEDY}") from error
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError) as error:
        raise InputError(
            f"{shown_as} is not a whole, unencrypted zip or tar archive ({error}); get it again"
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)

"""Content hashes, remembered for as long as a file's size and times stay the same."""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from edentts.stages import paths

# A file system's clock is coarse, so a file this new could change again under the same timestamp.
SETTLED_NS = 2 * 10**9
CHUNK_BYTES = 1 << 16
MEMORY = paths.DIGESTS.with_suffix(".sqlite")


def value_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def sha256_of(path: Path | str) -> str:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        digest = hashlib.sha256()
        while chunk := file.read(CHUNK_BYTES):
            digest.update(chunk)
        return digest.hexdigest()


@contextmanager
def _memory() -> Iterator[sqlite3.Connection]:
    """A database, so that asking about a few files does not load what is known of them all."""
    MEMORY.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(MEMORY, timeout=600)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS digests (name BLOB PRIMARY KEY, stamp, digest) WITHOUT ROWID")
        yield database


def _stamp(file: Path | str) -> str:
    """Never the same twice for a file that has not settled."""
    now, status = time.time_ns(), os.stat(file)  # noqa: PTH116
    unsettled = now if now - status.st_ctime_ns <= SETTLED_NS else ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {unsettled}"


def _remembered(stamps: Iterable[tuple[Path | str, str]], compute: Callable[[Path | str], str]) -> list[str]:
    digests, learned = [], []
    with _memory() as database:
        for name, stamp in stamps:
            key = os.fsencode(name), stamp
            if known := database.execute("SELECT digest FROM digests WHERE name = ? AND stamp = ?", key).fetchall():
                digests.append(known[0][0])
            else:
                digests.append(compute(name))
                learned.append((*key, digests[-1]))
        database.executemany("REPLACE INTO digests VALUES (?, ?, ?)", learned)
    return digests


def file_digests(files: Iterable[Path | str]) -> list[str]:
    return _remembered(((file, _stamp(file)) for file in files), sha256_of)


def group_digest(group: str, files: Sequence[str]) -> str:
    """Of the files' contents. While none has changed, it costs one `stat` for each and one look-up in all."""
    stamps = hashlib.sha256()
    for file in files:
        stamps.update(os.fsencode(f"{file}\0{_stamp(file)}\0"))
    return _remembered([(f"\0{group}", stamps.hexdigest())], lambda _: value_digest(file_digests(files)))[0]


def path_digest(path: Path) -> str:
    """Of a file, or of all the files in a folder."""
    return value_digest(file_digests(sorted(file for file in [path, *path.rglob("*")] if file.is_file())))

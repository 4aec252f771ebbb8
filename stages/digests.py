"""Content hashes, remembered for as long as a file's size and times stay the same."""

import hashlib
import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from edentts.model.files import replacing
from edentts.stages import paths

# A file system's clock is coarse, so a file this new could change again under the same timestamp.
SETTLED_NS = 2 * 10**9


def value_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_digests(files: Iterable[Path]) -> list[str]:
    known = json.loads(paths.DIGESTS.read_bytes()) if paths.DIGESTS.exists() else {}
    digests, learned = [], {}
    for file in files:
        status = file.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        known_stamp, digest = known.get(str(file), (None, ""))
        if known_stamp != stamp:
            digest = sha256_of(file)
            if time.time_ns() - status.st_ctime_ns > SETTLED_NS:
                learned[str(file)] = stamp, digest
        digests.append(digest)
    if learned:
        with replacing(paths.DIGESTS) as scratch:
            scratch.write_text(json.dumps(known | learned), encoding="utf-8")
    return digests


def path_digest(path: Path) -> str:
    """Of a file, or of all the files in a folder."""
    return value_digest(file_digests(sorted(filter(Path.is_file, [path, *path.rglob("*")]))))

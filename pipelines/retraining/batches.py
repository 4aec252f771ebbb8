"""A batch is one folder under `incoming/`, as it stood at one moment. Training reads an unchanging copy."""

import os
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from edentts.model.errors import require
from edentts.model.files import replacing
from edentts.stages import paths
from edentts.stages.corpus.layouts import corpus_files
from edentts.stages.corpus.tree import LITTER, Tree
from edentts.stages.digests import group_digest, value_digest

COPIES = paths.RETRAINING / "batches"
REFUSALS = paths.RETRAINING / "refused"


def _files(folder: Path) -> list[Path]:
    return [Path(file).relative_to(folder) for file in corpus_files(folder)]


def _changed_at(folder: Path) -> float:
    """Of any file, since one that is still arriving often has a temporary name."""
    folders = [Path(each.path) for each in Tree(str(folder)).walk(str(folder))]
    return max(path.lstat().st_ctime for each in folders for path in (each, *each.iterdir()))


@dataclass(frozen=True)
class Batch:
    speaker: str
    digest: str

    @classmethod
    def of(cls, folder: Path) -> "Batch":
        files = _files(folder)
        contents = group_digest(str(folder), [str(folder / file) for file in files])
        return cls(folder.name, value_digest([folder.name, [file.as_posix() for file in files], contents]))

    @property
    def folder(self) -> Path:
        return paths.INCOMING / self.speaker

    @property
    def copy(self) -> Path:
        """As a corpus source. Under this name, its speaker joins one who is already known."""
        return COPIES / self.digest / paths.INCOMING

    @property
    def refusal(self) -> Path:
        return REFUSALS / f"{self.digest}.txt"

    def refuse(self, reason: str) -> None:
        with replacing(self.refusal) as scratch:
            scratch.write_text(f"{reason}\n", encoding="utf-8")

    def keep_copy(self) -> bool:
        """False if the folder is no longer this batch."""
        if self.copy.exists():
            return True
        scratch = COPIES / ".partial"
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            for file in _files(self.folder):
                (target := scratch / self.folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.folder / file, target)
            if Batch.of(scratch / self.folder) != self:
                return False
            os.sync()
            shutil.rmtree(self.copy.parent, ignore_errors=True)
            scratch.rename(self.copy.parent)
            return True
        except FileNotFoundError:
            return False
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def speaker_folders() -> list[Path]:
    entries = sorted(paths.INCOMING.iterdir()) if paths.INCOMING.is_dir() else []
    return [each for each in entries if each.is_dir() and not each.name.startswith(LITTER) and _files(each)]


def loose_files() -> list[str]:
    folder = Tree(str(paths.INCOMING)).folder(str(paths.INCOMING)) if paths.INCOMING.is_dir() else None
    return folder.audio if folder else []


def wait_until_settled(folder: Path, seconds: float, tell: Callable[[str], None]) -> None:
    """By watching for a change, because the clock of a network drive can be wrong."""
    seen = None
    while True:
        try:
            latest = _changed_at(folder)
        except FileNotFoundError:  # a temporary file went between listing and looking
            require(folder.is_dir(), f"{folder} went away; run this again")
            continue
        left = seconds - max(time.time() - latest, 0)
        if latest == seen or left <= 0:
            return
        tell(f"Waiting {left:.0f} s for files to stop arriving in {folder}")
        time.sleep(left)
        seen = latest

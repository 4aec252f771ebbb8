"""What was found wrong with a corpus, as stages hand it on to the report."""

import json
import posixpath
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pandas as pd

from edentts.model.errors import require
from edentts.stages.corpus.problem import Problem
from edentts.stages.corpus.tree import TEXT_SUFFIXES, suffix_of
from edentts.stages.tables import write_json


@dataclass
class Findings:
    set_aside: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)  # of clips that are used all the same

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(self.set_aside + other.set_aside, self.warnings + other.warnings)

    def save(self, path: Path) -> None:
        write_json(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> "Findings":
        return cls(
            **{kind: [Problem(*each) for each in found] for kind, found in json.loads(path.read_bytes()).items()}
        )


def files_of(clips: pd.DataFrame) -> list[str]:
    """How a report names the rows of a manifest: from the source, or from the folder of one that is a listing."""
    homes = {
        each: posixpath.dirname(each) if suffix_of(each) in TEXT_SUFFIXES else each for each in clips.source.unique()
    }
    return [posixpath.join(homes[source], name) for source, name in zip(clips.source, clips.name, strict=True)]


def require_mostly_usable(kept: int, set_aside: int) -> None:
    require(
        kept >= max(set_aside, 1), f"{set_aside} of {kept + set_aside} clips are unusable; mend the causes named above"
    )

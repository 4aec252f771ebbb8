"""What was found wrong with a corpus, as stages hand it on to the report."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from edentts.model.errors import require
from edentts.stages.corpus.problem import Problem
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


def require_mostly_usable(kept: int, set_aside: int) -> None:
    require(
        kept >= max(set_aside, 1), f"{set_aside} of {kept + set_aside} clips are unusable; mend the causes named above"
    )

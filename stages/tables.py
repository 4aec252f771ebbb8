"""The tables and small documents that stages hand to each other.

Tables are JSON Lines: any text survives it unchanged, and no spreadsheet takes a transcript for a formula.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import TypeAdapter

Split = Literal["train", "validation", "test", "support"]
SUPPORT_SPEAKER = ""  # a name that no corpus can give


@dataclass(frozen=True)
class Clip:
    """A row of the manifest."""

    source: str
    name: str  # its file, from the corpus's folder
    recording: str  # the hash of that file
    speaker: str
    text: str
    split: Split
    new: bool  # to the voice that the build starts from


def write_manifest(path: Path, clips: list[Clip]) -> pd.DataFrame:
    adapter = TypeAdapter(list[Clip])
    table = pd.DataFrame(adapter.validate_python(adapter.dump_python(clips)))
    write_table(path, table)
    return table


def write_table(path: Path, table: pd.DataFrame) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_json(path, orient="records", lines=True)


def read_table(path: Path) -> pd.DataFrame:
    # In parts, because the parser needs many times the memory of the table.
    with pd.read_json(path, lines=True, dtype=False, chunksize=5000) as parts:
        return pd.concat(parts)


def write_json(path: Path, document: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")

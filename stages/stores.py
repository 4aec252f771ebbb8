"""What the stages that fill a feature store share."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from edentts.model.audio.extraction import Update
from edentts.model.audio.store import INDEX
from edentts.stages.corpus.problem import Problem
from edentts.stages.digests import value_digest
from edentts.stages.graph import stage_inputs
from edentts.stages.runner import set_aside
from edentts.stages.tracking import Run


def forget_other_recipes(stage: str, store: Path, file: Path, unrelated: Sequence[str]) -> None:
    """The recipe's `file` lies beside the store, so that new code that makes the same features trains nothing again."""
    recipe = value_digest({name: each for name, each in stage_inputs(stage).items() if name not in unrelated}).encode()
    if not file.exists() or file.read_bytes() != recipe:
        file.unlink(missing_ok=True)
        if store.exists():
            shutil.rmtree(store)
        file.write_bytes(recipe)


def report_update(update: Update, store: Path, files: dict[str, Path], run: Run) -> None:
    print(f"Extracted the features of {update.extracted} clips, and reused those of {update.reused}")
    run.log_metrics({"clips_extracted": update.extracted, "clips_reused": update.reused})
    run.log_path(store / INDEX)
    problems = sorted(Problem(str(files[recording]), None, cause) for recording, cause in update.faults.items())
    set_aside(problems, len(files) - len(problems), run)

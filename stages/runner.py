"""What every tracked stage does around its own work."""

import sys
from collections.abc import Callable

from filelock import FileLock

from edentts.model.errors import require
from edentts.stages import paths
from edentts.stages.exits import plain_errors
from edentts.stages.params import Params, load_params
from edentts.stages.tracking import Run, open_build

PROBLEMS_SHOWN = 10


def run_stage(name: str, work: Callable[[Params, Run], None]) -> None:
    with plain_errors():
        params = load_params()
        # A stage can outlive a killed `dvc repro`, and must finish before the next one starts.
        with FileLock(paths.LOCK), open_build(params) as build, build.stage(name) as run:
            work(params, run)


def set_aside(problems: list[str], kept: int, run: Run) -> None:
    """Names the clips that the build goes on without, and stops it if they are most of them."""
    run.log_metrics({"clips_set_aside": len(problems)})
    if problems:
        run.log_text("\n".join(problems), "set_aside.txt")
    for problem in problems[:PROBLEMS_SHOWN]:
        print(f"set aside: {problem}", file=sys.stderr)
    if len(problems) > PROBLEMS_SHOWN:
        print(f"and {len(problems) - PROBLEMS_SHOWN} more: see set_aside.txt in `edentts ui`", file=sys.stderr)
    require(
        kept >= len(problems),
        f"{len(problems)} of {kept + len(problems)} clips are unusable; mend the causes named above",
    )

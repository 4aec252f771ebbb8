"""What every tracked stage does around its own work."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from filelock import FileLock

from edentts.stages import paths
from edentts.stages.corpus.problem import Problem
from edentts.stages.exits import plain_errors
from edentts.stages.findings import Findings, require_mostly_usable
from edentts.stages.params import Params, load_params
from edentts.stages.tracking import Run, open_build, open_lone_stage

PROBLEMS_SHOWN = 10
# The stages that drop clips before the corpus report is made, and where it learns of them.
FINDINGS = {"download": paths.DOWNLOAD_FINDINGS, "normalize": paths.NORMALIZE_FINDINGS}

Work = Callable[[Params, Run], None]

_found = Findings()  # by the one stage that this process runs


@contextmanager
def _in_the_build(name: str, params: Params) -> Iterator[Run]:
    with open_build(params) as build, build.stage(name) as run:
        yield run


def _run(name: str, work: Work, record: Callable[[Params], AbstractContextManager[Run]]) -> None:
    with plain_errors():
        params = load_params()
        # A stage can outlive a killed `dvc repro`, and must finish before the next one starts.
        with FileLock(paths.LOCK), record(params) as run:
            work(params, run)
            if name in FINDINGS:
                _found.save(FINDINGS[name])


def run_stage(name: str, work: Work) -> None:
    _run(name, work, partial(_in_the_build, name))


def run_lone_stage(name: str, work: Work) -> None:
    """For a stage that is no part of a voice's build."""
    _run(name, work, lambda _: open_lone_stage(name))


def _tell(problems: Sequence[object], label: str, artifact: str, run: Run) -> list[Problem]:
    if problems:
        run.log_text("\n".join(map(str, problems)), artifact)
    for problem in problems[:PROBLEMS_SHOWN]:
        print(f"{label}: {problem}", file=sys.stderr)
    if len(problems) > PROBLEMS_SHOWN:
        print(f"and {len(problems) - PROBLEMS_SHOWN} more: see {artifact} in `edentts ui`", file=sys.stderr)
    parts = [each if isinstance(each, Problem) else str(each).partition(": ") for each in problems]
    return [each if isinstance(each, Problem) else Problem(each[0], None, each[2]) for each in parts]


def warn(problems: Sequence[Problem], run: Run) -> None:
    """Names the faults of clips that the build uses all the same."""
    _found.warnings += _tell(problems, "warning", "warnings.txt", run)


def set_aside(problems: Sequence[object], kept: int, run: Run) -> None:
    """Names the clips that the build goes on without, and stops it if they are most of them.

    Each is a `Problem`, or anything that prints as "place: cause".
    """
    run.log_metrics({"clips_set_aside": len(problems)})
    _found.set_aside += _tell(problems, "set aside", "set_aside.txt", run)
    require_mostly_usable(kept, len(problems))

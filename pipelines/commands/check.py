"""Audit a corpus without training."""

import argparse
import io
import json
import sys
from contextlib import redirect_stdout


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a folder, an archive, a URL or a known name")
    parser.add_argument("--json", action="store_true", help="print the whole report as JSON")


def run(arguments: argparse.Namespace) -> None:
    from edentts.model.errors import InputError
    from edentts.pipelines.project import TEMPLATES, find_project
    from edentts.stages import paths
    from edentts.stages.corpus_report import describe
    from edentts.stages.findings import require_mostly_usable
    from edentts.stages.inspection import inspect_source
    from edentts.stages.params import load_params

    try:
        project = find_project()
    except InputError:
        project = TEMPLATES
    with redirect_stdout(sys.stderr):  # a download's progress is no part of the report
        report = inspect_source(arguments.source, load_params(project / paths.PARAMS), project)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    print(json.dumps(report, indent=2) if arguments.json else describe(report), flush=True)
    require_mostly_usable(report["clips"], sum(problem["set_aside"] for problem in report["problems"]))

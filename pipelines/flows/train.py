"""Builds the voice as `dvc repro` does, with a task for each stage, and tries again after a passing fault."""

import argparse
from pathlib import Path

from prefect import flow

from edentts.pipelines.flows.building import reproduce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", nargs="*", metavar="STAGE", help="build only as far as these; default: all")
    parser.add_argument("--force", action="store_true", help="run even the stages that are up to date")


@flow(description=__doc__)
def train(targets: list[str] | None = None, force: bool = False) -> None:
    reproduce(Path.cwd(), targets or [], force)

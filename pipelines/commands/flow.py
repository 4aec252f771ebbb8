"""Run a Prefect flow now, in this project."""

import argparse
import os
from pathlib import Path
from typing import Any

from edentts.pipelines.flows import FLOWS, load_flow


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listing = "; ".join(f"{name}: {purpose}" for name, purpose in FLOWS.items())
    parser.add_argument("name", choices=FLOWS, metavar="NAME", help=listing)
    parser.add_argument("options", nargs=argparse.REMAINDER, metavar="...", help="see `edentts flow NAME --help`")


def _absolute(value: Any) -> Any:
    if isinstance(value, list):
        return [_absolute(each) for each in value]
    return value.absolute() if isinstance(value, Path) else value


def _parser(name: str) -> argparse.ArgumentParser:
    module = load_flow(name)[0]
    parser = argparse.ArgumentParser(prog=f"edentts flow {name}", description=module.__doc__)
    module.add_arguments(parser)
    return parser


def run(arguments: argparse.Namespace) -> None:
    from edentts.pipelines.flows.session import Session
    from edentts.pipelines.project import find_project

    if {"-h", "--help"} & set(arguments.options):
        _parser(arguments.name).parse_args(["--help"])
    project = find_project()
    session = Session(project)
    options = _parser(arguments.name).parse_args(arguments.options)
    # Paths are typed from where the user stands, and the flow runs in the project's folder.
    parameters = {name: _absolute(value) for name, value in vars(options).items()}
    os.chdir(project)
    with session.connected():
        load_flow(arguments.name)[1](**parameters)

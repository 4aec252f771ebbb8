"""The `edentts` command."""

import argparse
import logging
from importlib.metadata import version

from edentts.pipelines.commands import (
    check,
    deploy,
    export,
    flow,
    init,
    normalize,
    recognize,
    rollback,
    say,
    schedule,
    ui,
)
from edentts.stages.exits import plain_errors
from edentts.stages.garbage import collect_garbage_rarely

COMMANDS = {
    "init": init,
    "check": check,
    "normalize": normalize,
    "say": say,
    "export": export,
    "recognize": recognize,
    "flow": flow,
    "deploy": deploy,
    "schedule": schedule,
    "rollback": rollback,
    "ui": ui,
}


def main() -> None:
    collect_garbage_rarely()
    parser = argparse.ArgumentParser(prog="edentts", description="Recordings in, a voice out.")
    parser.add_argument("--version", action="version", version=version("edentts"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(command=module.run)
    arguments = parser.parse_args()
    logging.basicConfig(format="warning: %(message)s")
    with plain_errors():
        arguments.command(arguments)

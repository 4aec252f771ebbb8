"""Print the command that each clip says."""

import argparse
import sys
from pathlib import Path

from edentts.model.errors import InputError
from edentts.stages import paths
from edentts.stages.exits import BAD_INPUT, ERROR_PREFIX

SILENCE = "(silence)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument(
        "--model", type=Path, default=paths.RECOGNIZERS, metavar="DIR", help="default: the best in recognizers/"
    )


def run(arguments: argparse.Namespace) -> None:
    from edentts.model.recognizer.recognizer import Recognizer

    status = 0
    for file, heard in zip(
        arguments.files, Recognizer.load(arguments.model).recognize_many(arguments.files), strict=True
    ):
        if isinstance(heard, InputError):
            print(f"{ERROR_PREFIX}{heard}", file=sys.stderr)
            status = BAD_INPUT
        else:
            print(f"{file}\t{heard.word or SILENCE}")
    sys.exit(status)

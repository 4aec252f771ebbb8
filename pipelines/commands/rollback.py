"""Put the previous voice back in use, as voice/ and as the registry's champion."""

import argparse
import os


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", type=int, metavar="VERSION", help="default: the one that the current voice replaced")


def run(arguments: argparse.Namespace) -> None:
    from edentts.pipelines.project import find_project
    from edentts.pipelines.retraining.rollback import roll_back
    from edentts.stages.params import load_params

    os.chdir(find_project())
    print(*roll_back(load_params().name, arguments.to), sep="\n")

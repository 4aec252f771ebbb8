"""Browse this project's runs and samples in MLflow."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=5000, help="default: 5000")


def run(arguments: argparse.Namespace) -> None:
    from edentts.pipelines.ui import serve

    serve(arguments.port)

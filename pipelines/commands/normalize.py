"""Print the spoken form of a text."""

import argparse

from edentts.pipelines.commands.text_input import read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: each line of standard input")


def run(arguments: argparse.Namespace) -> None:
    from edentts.model.text.normalize import normalize

    for line in read_text(None).splitlines() if arguments.text is None else [arguments.text]:
        print(normalize(line))

"""Print the spoken form of a text."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from edentts.pipelines.commands.text_input import read_text
from edentts.stages import paths

if TYPE_CHECKING:
    from edentts.model.text.config import TextConfig


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: each line of standard input")
    parser.add_argument(
        "--voice", type=Path, metavar="DIR", help="use its language and lexicon; default: this project's, or English"
    )


def _settings(voice: Path | None) -> "TextConfig":
    from edentts.model.text.config import ENGLISH
    from edentts.model.voice_folder import StoredVoice
    from edentts.stages.params import load_params

    if voice:
        return StoredVoice(voice).card.text
    # Other DVC projects have a params.yaml too.
    is_project = paths.PARAMS.is_file() and paths.GRAPH.is_file() and b"edentts.stages" in paths.GRAPH.read_bytes()
    return load_params().front_end if is_project else ENGLISH


def run(arguments: argparse.Namespace) -> None:
    from edentts.model.text.phrases import spoken_form

    config = _settings(arguments.voice)
    for line in read_text(None).splitlines() if arguments.text is None else [arguments.text]:
        print(spoken_form(line, config))

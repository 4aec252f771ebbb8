"""Make a project that `dvc repro` builds."""

import argparse
import shlex
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "--corpus",
        action="append",
        default=[],
        metavar="SOURCE",
        help="a folder, archive or URL, or starter (synthetic; the default), ljspeech or arctic-slt; may be repeated",
    )
    parser.add_argument("--preset", metavar="NAME", help="fast (the default), studio, paper, or tiny for tests")
    parser.add_argument(
        "--vocoder", metavar="SOURCE", help="a HiFi-GAN's folder, archive or URL, or hf:OWNER/NAME; paper needs one"
    )
    parser.add_argument(
        "--commands",
        metavar="SOURCE",
        help="train recognizers on a folder of word folders, an archive, a URL, or speech-commands",
    )


def run(arguments: argparse.Namespace) -> None:
    from edentts.pipelines.project import init_project

    init_project(arguments.folder, arguments.corpus, arguments.preset, arguments.vocoder, arguments.commands)
    print(f"The project is ready. Build it with: cd {shlex.quote(str(arguments.folder))} && dvc repro")

"""Write a voice for Piper, Home Assistant and sherpa-onnx."""

import argparse
import logging
from pathlib import Path

from edentts.stages import paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--voice", default=str(paths.VOICE), metavar="DIR", help="or a models:/ address; default: voice"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="NAME.onnx")


def run(arguments: argparse.Namespace) -> None:
    from edentts.model.speaking.piper_export import export_for_piper
    from edentts.model.voice_folder import StoredVoice
    from edentts.stages.voices import voice_folder

    with voice_folder(arguments.voice) as folder:
        stored = StoredVoice(folder)
        files = export_for_piper(stored, arguments.output)
    if stored.card.text.lexicon:
        logging.warning("the lexicon is left out: these runtimes turn text into phonemes themselves")
    print(f"Wrote {', '.join(map(str, files))}")

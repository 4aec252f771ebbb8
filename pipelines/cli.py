"""The `edentts` command. Each subcommand imports only what it needs, so that each starts quickly."""

import argparse
import logging
import shlex
import sys
from importlib.metadata import version
from pathlib import Path

from edentts.model.errors import InputError, require
from edentts.stages import paths
from edentts.stages.exits import plain_errors


def _read_text(file: Path | None) -> str:
    """From standard input if there is no file."""
    try:
        return (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{file or 'standard input'} is not UTF-8; save it as UTF-8") from error


def _init(arguments: argparse.Namespace) -> None:
    from edentts.pipelines.project import init_project

    init_project(arguments.folder, arguments.corpus, arguments.preset)
    print(f"Made the project. Build its voice with: cd {shlex.quote(str(arguments.folder))} && dvc repro")


def _normalize(arguments: argparse.Namespace) -> None:
    from edentts.model.text.normalize import normalize

    for line in _read_text(None).splitlines() if arguments.text is None else [arguments.text]:
        print(normalize(line))


def _numbered_lines(file: Path, folder: Path) -> dict[Path, str]:
    from edentts.model.audio.waveform import FORMATS
    from edentts.model.text.normalize import normalize

    require(folder.suffix.lower() not in FORMATS, f"with --lines, -o names a folder, not {folder}")
    lines = {number: line for number, line in enumerate(_read_text(file).splitlines(), 1) if line.strip()}
    require(bool(lines), f"{file} is empty; write a sentence on each line")
    for number, line in lines.items():
        require(bool(normalize(line)), f"{file}:{number}: nothing to say; remove the line")
    digits = max(4, len(str(len(lines))))
    texts = {folder / f"{count:0{digits}}.wav": line for count, line in enumerate(lines.values(), 1)}
    for clip in sorted(folder.glob("[0-9][0-9][0-9][0-9]*.wav")):
        require(clip in texts, f"{clip} would be taken for one of these lines; remove it, or choose another folder")
    return texts


def _say(arguments: argparse.Namespace) -> None:
    from edentts.model.audio.waveform import write_speech
    from edentts.model.voice import Voice

    if arguments.lines:
        require(arguments.text is None, "give TEXT or --lines, not both")
        texts = _numbered_lines(arguments.lines, arguments.output)
    else:
        texts = {arguments.output: _read_text(None) if arguments.text is None else arguments.text}
    voice = Voice.load(arguments.voice)
    for file, text in texts.items():
        chunks = voice.stream(text, arguments.speaker, arguments.speed)
        write_speech(file, (chunk.samples for chunk in chunks), voice.sample_rate)


def _ui(arguments: argparse.Namespace) -> None:
    from edentts.pipelines.ui import serve

    serve(arguments.port)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="edentts", description="Recordings in, a voice out.")
    parser.add_argument("--version", action="version", version=version("edentts"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="make a project that `dvc repro` builds")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.add_argument(
        "--corpus",
        action="append",
        default=[],
        metavar="SOURCE",
        help="a folder, archive or URL, or starter (synthetic; the default), ljspeech or arctic-slt; may be repeated",
    )
    init.add_argument("--preset", metavar="NAME", help="fast (the default), or tiny for tests")
    init.set_defaults(command=_init)

    normalize = commands.add_parser("normalize", help="print the spoken form of a text")
    normalize.add_argument("text", nargs="?", metavar="TEXT", help="default: each line of standard input")
    normalize.set_defaults(command=_normalize)

    say = commands.add_parser("say", help="write a text as synthetic speech")
    say.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    say.add_argument(
        "--lines", type=Path, metavar="FILE", help="speak each line to 0001.wav, 0002.wav, ... in a folder"
    )
    say.add_argument("--voice", type=Path, default=paths.VOICE, metavar="DIR", help="default: voice")
    say.add_argument("--speaker", metavar="NAME", help="default: the voice's first")
    say.add_argument("--speed", type=float, default=1.0, metavar="X", help="0.5 to 2; default: 1")
    say.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=".wav, .flac, .ogg or .mp3")
    say.set_defaults(command=_say)

    ui = commands.add_parser("ui", help="browse this project's runs and samples in MLflow")
    ui.add_argument("--port", type=int, default=5000, help="default: 5000")
    ui.set_defaults(command=_ui)
    return parser


def main() -> None:
    arguments = _parser().parse_args()
    logging.basicConfig(format="warning: %(message)s")
    with plain_errors():
        arguments.command(arguments)

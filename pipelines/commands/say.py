"""Write a text as synthetic speech."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from edentts.model.errors import require
from edentts.pipelines.commands.text_input import read_text
from edentts.stages import paths

if TYPE_CHECKING:
    from edentts.model.text.config import TextConfig


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    parser.add_argument(
        "--lines", type=Path, metavar="FILE", help="speak each line to 0001.wav, 0002.wav, ... in a folder"
    )
    parser.add_argument("--voice", type=Path, default=paths.VOICE, metavar="DIR", help="default: voice")
    parser.add_argument("--vocoder", metavar="SOURCE", help="a HiFi-GAN's folder, or hf:OWNER/NAME; default: its own")
    parser.add_argument("--speaker", metavar="NAME", help="default: the voice's first")
    parser.add_argument("--speed", type=float, default=1.0, metavar="X", help="0.5 to 2; default: 1")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=".wav, .flac, .ogg or .mp3")


def _numbered_lines(file: Path, folder: Path, config: "TextConfig") -> dict[Path, str]:
    from edentts.model.audio.waveform import FORMATS
    from edentts.model.text.normalize import normalize

    require(folder.suffix.lower() not in FORMATS, f"with --lines, -o names a folder, not {folder}")
    lines = {number: line for number, line in enumerate(read_text(file).splitlines(), 1) if line.strip()}
    require(bool(lines), f"{file} is empty; write a sentence on each line")
    for number, line in lines.items():
        require(bool(normalize(line, config)), f"{file}:{number}: nothing to say; remove the line")
    digits = max(4, len(str(len(lines))))
    texts = {folder / f"{count:0{digits}}.wav": line for count, line in enumerate(lines.values(), 1)}
    for clip in sorted(folder.glob("[0-9][0-9][0-9][0-9]*.wav")):
        require(clip in texts, f"{clip} would be taken for one of these lines; remove it, or choose another folder")
    return texts


def run(arguments: argparse.Namespace) -> None:
    from edentts.model.audio.waveform import write_speech
    from edentts.model.voice import Voice

    voice = Voice.load(arguments.voice, vocoder=arguments.vocoder)
    if arguments.lines:
        require(arguments.text is None, "give TEXT or --lines, not both")
        texts = _numbered_lines(arguments.lines, arguments.output, voice.card.text)
    else:
        texts = {arguments.output: read_text(None) if arguments.text is None else arguments.text}
    for file, text in texts.items():
        chunks = voice.stream(text, arguments.speaker, arguments.speed)
        write_speech(file, (chunk.samples for chunk in chunks), voice.sample_rate)

"""The voice folder: `voice.json`, and the files that it names."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from edentts.model.audio.config import MelConfig
from edentts.model.eden.config import EdenConfig
from edentts.model.errors import InputError, require
from edentts.model.files import replacing
from edentts.model.text.config import TextConfig
from edentts.model.vocoder.config import HifiGanConfig, VocoderConfig

FORMAT = 1
CARD = "voice.json"
GRAPHS = ("acoustic", "vocoder")
PART = re.compile(r"weights-[0-9a-f]{16}\.safetensors|(acoustic|vocoder)-[0-9a-f]{16}\.onnx")
DAMAGED = "is damaged; copy the voice again, or delete the folder and run `dvc repro`"


@dataclass(frozen=True)
class VoiceCard:
    mel: MelConfig
    text: TextConfig
    acoustic: EdenConfig
    vocoder: VocoderConfig | HifiGanConfig
    symbols: list[str]
    speakers: list[str]
    provenance: dict[str, Any]


def _file_name(part: str, content: bytes) -> str:
    return f"{part}-{hashlib.sha256(content).hexdigest()[:16]}.{'onnx' if part in GRAPHS else 'safetensors'}"


def _write(folder: Path, card: bytes, files: dict[str, bytes]) -> None:
    """Atomic: new files go in beside the old under their own hashes, and one rename of the card switches to them."""
    for name, content in [*files.items(), (CARD, card)]:
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    for old in folder.iterdir():
        if PART.fullmatch(old.name) and old.name not in files:
            old.unlink()


def write_voice(folder: Path, card: VoiceCard, parts: dict[str, bytes]) -> None:
    names = {part: _file_name(part, content) for part, content in parts.items()}
    document = json.dumps({"format": FORMAT, "files": names, **asdict(card)}, indent=2, ensure_ascii=False)
    _write(folder, f"{document}\n".encode(), {names[part]: content for part, content in parts.items()})


def voice_digest(folder: Path) -> str:
    """The card names every other file by its hash, so it stands for the whole voice."""
    return hashlib.sha256((folder / CARD).read_bytes()).hexdigest()[:16]


class StoredVoice:
    """Reads the card now, and each other file when it is asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder, file = folder, folder / CARD
        require(
            file.is_file(),
            f"no voice in {folder}: build one with `dvc repro` in a project that has a --corpus, "
            f"or name a folder with a {CARD}",
        )
        try:
            self.document = file.read_bytes()
            document = json.loads(self.document)
            require(document["format"] <= FORMAT, f"{folder} is from a newer edentts; upgrade edentts to use it")
            self.card = TypeAdapter(VoiceCard).validate_python(document)
            self.files: dict[str, str] = {part: Path(name).name for part, name in document["files"].items()}
        except InputError:
            raise
        except json.JSONDecodeError as error:
            raise InputError(
                f"{file}:{error.lineno}: {error.msg}; mend the line, or else {folder} {DAMAGED}"
            ) from error
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise InputError(f"{file}: {place}: {fault['msg']}; mend it, or else {folder} {DAMAGED}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{folder} {DAMAGED}") from error
        present = all((folder / name).is_file() for name in self.files.values())
        require(present and "weights" in self.files, f"{folder} lacks a file that its {CARD} names, so it {DAMAGED}")
        self.has_graphs = all(part in self.files for part in GRAPHS)

    def read(self, part: str) -> bytes:
        file = self.folder / self.files[part]
        content = file.read_bytes()
        require(_file_name(part, content) == file.name, f"{file} {DAMAGED}")
        return content

    def parts(self) -> dict[str, bytes]:
        return {part: self.read(part) for part in self.files}

    def graphs(self) -> dict[str, bytes]:
        return {part: self.read(part) for part in GRAPHS}

    def copy_to(self, folder: Path) -> None:
        _write(folder, self.document, {name: self.read(part) for part, name in self.files.items()})

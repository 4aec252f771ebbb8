"""The voice folder: `voice.json`, and the one safetensors file that it names."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from edentts.model.audio.config import MelConfig
from edentts.model.eden.config import EdenConfig
from edentts.model.errors import InputError, require
from edentts.model.files import replacing
from edentts.model.text.config import TextConfig
from edentts.model.vocoder.config import HifiGanConfig, VocoderConfig

FORMAT = 1
CARD = "voice.json"


@dataclass(frozen=True)
class VoiceCard:
    mel: MelConfig
    text: TextConfig
    acoustic: EdenConfig
    vocoder: VocoderConfig | HifiGanConfig
    symbols: list[str]
    speakers: list[str]
    provenance: dict[str, Any]


def _weights_name(weights: bytes) -> str:
    return f"weights-{hashlib.sha256(weights).hexdigest()[:16]}.safetensors"


def write_voice(folder: Path, card: VoiceCard, weights: bytes) -> None:
    """Atomic: new weights go in beside the old under their own hash, and one rename of the card switches to them."""
    name = _weights_name(weights)
    with replacing(folder / name) as scratch:
        scratch.write_bytes(weights)
    with replacing(folder / CARD) as scratch:
        document = {"format": FORMAT, "weights": name, **asdict(card)}
        scratch.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    for old in folder.glob(f"weights-{'?' * 16}.safetensors"):
        if old.name != name:
            old.unlink()


def read_voice(folder: Path) -> tuple[VoiceCard, bytes]:
    require(
        (folder / CARD).is_file(), f"no voice in {folder}: build one with `dvc repro`, or name a folder with a {CARD}"
    )
    damaged = "is damaged; copy the voice again, or delete the folder and run `dvc repro`"
    try:
        document = json.loads((folder / CARD).read_bytes())
        require(document["format"] <= FORMAT, f"{folder} is from a newer edentts; upgrade edentts to use it")
        card = TypeAdapter(VoiceCard).validate_python(document)
        weights = (folder / Path(document["weights"]).name).read_bytes()
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
        raise InputError(f"{folder} {damaged}") from error
    require(_weights_name(weights) == document["weights"], f"{folder / document['weights']} {damaged}")
    return card, weights

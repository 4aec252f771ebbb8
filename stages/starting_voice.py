"""The voice that a build goes on from."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from edentts.model.errors import require
from edentts.model.voice_folder import StoredVoice
from edentts.stages import paths
from edentts.stages.params import Params


def starting_voice(params: Params) -> StoredVoice:
    folder = Path(params.start or "").expanduser()
    require(
        folder.resolve() not in (paths.VOICE.resolve(), paths.CANDIDATE.resolve()),
        f"start names {folder}, which a build replaces; copy it to another folder, and name the copy",
    )
    stored = StoredVoice(folder)
    require_same_shape(stored, params)
    return stored


def require_same_shape(stored: StoredVoice, params: Params) -> None:
    card, preset, prefix = stored.card, params.chosen, f"presets.{params.preset}"
    sections: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
        "mel": (asdict(card.mel), asdict(params.mel)),
        "text": ({"language": card.text.language}, {"language": params.text.language}),
        prefix: ({"tokens": card.text.tokens}, {"tokens": preset.tokens}),
        f"{prefix}.acoustic.model": (asdict(card.acoustic), asdict(preset.acoustic.model)),
    }
    if preset.vocoder and not params.vocoder:
        sections[f"{prefix}.vocoder.model"] = asdict(card.vocoder), asdict(preset.vocoder.model)
    for section, (theirs, ours) in sections.items():
        for key, value in ours.items():
            require(
                theirs.get(key) == value,
                f"{paths.PARAMS}: {section}.{key} is {value}, and the voice in {stored.folder} has {theirs.get(key)}; "
                "to go on from that voice, set it back",
            )

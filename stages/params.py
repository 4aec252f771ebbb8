"""The contract of `params.yaml`. It holds every setting; one that may be left out is then off."""

import difflib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError

from edentts.model.audio.config import MelConfig, TrimConfig
from edentts.model.eden.config import EdenConfig, LossConfig
from edentts.model.errors import InputError, require, require_between
from edentts.model.judges import choose_recognizer
from edentts.model.recognizer.config import RecognizerConfig
from edentts.model.text.config import TextConfig
from edentts.model.training.config import HardwareConfig, TrainingConfig
from edentts.model.vocoder.config import VocoderConfig
from edentts.stages import paths

FORMAT = 1
LOWEST_VOICE_RATE = 16_000
NAME_CHARACTERS = r"\w.-"


@dataclass(frozen=True)
class CorpusParams:
    sources: list[str]
    starter_seed: int
    test_share: float
    validation_share: float

    def __post_init__(self) -> None:
        require(len(set(self.sources)) == len(self.sources), "sources names a corpus twice")
        require_between(self, starter_seed=(0, 10**6), test_share=(0, 0.4), validation_share=(0, 0.4))


@dataclass(frozen=True)
class TextParams:
    language: str
    lexicon: dict[str, str] | None

    def __post_init__(self) -> None:
        TextConfig("phonemes", self.language, self.lexicon)


@dataclass(frozen=True)
class EnergyParams:
    g: float

    def __post_init__(self) -> None:
        require_between(self, g=(0.02, 100))


@dataclass(frozen=True)
class EvaluationParams:
    recognizer: str


@dataclass(frozen=True)
class GateParams:
    sentences: int
    max_wer: float
    max_recordings_wer: float
    max_mos_drop: float
    max_pitch_shift: float

    def __post_init__(self) -> None:
        require_between(self, sentences=(8, 10**4), max_wer=(0, 1000), max_recordings_wer=(0, 1000))
        require_between(self, max_mos_drop=(0, 4), max_pitch_shift=(0, 48))


@dataclass(frozen=True)
class RetrainParams:
    cron: str
    settle_seconds: float
    steps_share: float
    learning_rate_share: float
    gate: GateParams

    def __post_init__(self) -> None:
        require_between(self, settle_seconds=(0, 86_400), steps_share=(0.001, 10), learning_rate_share=(0.001, 10))


@dataclass(frozen=True)
class HeldOut:
    test: int
    validation: int

    def __post_init__(self) -> None:
        require_between(self, test=(2, 10**5), validation=(2, 10**5))


@dataclass(frozen=True)
class AcousticParams:
    model: EdenConfig
    loss: LossConfig
    training: TrainingConfig

    def __post_init__(self) -> None:
        require(
            self.model.harmonics == (self.loss.pitch > 0), "loss.pitch must be over 0 with harmonics, and 0 without"
        )


@dataclass(frozen=True)
class VocoderParams:
    model: VocoderConfig
    training: TrainingConfig


@dataclass(frozen=True)
class Preset:
    tokens: Literal["phonemes", "characters"]
    held_out: HeldOut | None
    acoustic: AcousticParams
    vocoder: VocoderParams | None
    previews: int
    test_sentences: int
    max_wer: float | None
    support_below_minutes: float = 0

    def __post_init__(self) -> None:
        require_between(self, previews=(1, 1000), test_sentences=(1, 10**4), support_below_minutes=(0, 10**5))


@dataclass(frozen=True)
class CommandParams:
    source: str
    words: list[str]
    min_seconds: float
    model: RecognizerConfig
    training: TrainingConfig

    def __post_init__(self) -> None:
        require_between(self, min_seconds=(0, 10))


@dataclass(frozen=True)
class Params:
    format: int
    corpus: CorpusParams
    name: str | None
    preset: str
    seed: int
    vocoder: str | None
    start: str | None
    hardware: HardwareConfig
    text: TextParams
    mel: MelConfig
    trim: TrimConfig
    energy: EnergyParams
    evaluation: EvaluationParams
    retrain: RetrainParams
    presets: dict[str, Preset]
    commands: CommandParams | None = None  # only a project with recognizers has the section

    def __post_init__(self) -> None:
        require(self.format == FORMAT, f"format is {self.format}, and this edentts reads {FORMAT}; upgrade edentts")
        require(self.preset in self.presets, f"preset {self.preset!r} is unknown; use one of {', '.join(self.presets)}")
        require(bool(self.corpus.sources or self.commands), "corpus.sources must name at least one corpus")
        require(self.mel.sample_rate >= LOWEST_VOICE_RATE, f"mel.sample_rate must be at least {LOWEST_VOICE_RATE}")
        require(
            bool(self.vocoder or self.chosen.vocoder or not self.corpus.sources),
            f"the {self.preset} preset needs a HiFi-GAN; name one with `edentts init --vocoder`, or as `vocoder`",
        )
        require_between(self, seed=(0, 2**32 - 1))
        require(
            self.name is None or bool(re.fullmatch(f"[{NAME_CHARACTERS}]{{1,200}}", self.name)),
            "name may have only letters, digits, dots, hyphens and underscores",
        )
        choose_recognizer(self.evaluation.recognizer, self.front_end.language)

    @cached_property
    def front_end(self) -> TextConfig:
        return TextConfig(self.chosen.tokens, self.text.language, self.text.lexicon)

    @property
    def chosen(self) -> Preset:
        return self.presets[self.preset]

    @property
    def recognition(self) -> CommandParams:
        if not self.commands:
            raise InputError(f"{paths.PARAMS} has no commands section; run `edentts init . --commands SOURCE`")
        return self.commands


def read_yaml(path: Path) -> Any:
    """With DVC's parser, so that both read the same values."""
    try:
        return YAML().load(path)
    except YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def load_params(path: Path = paths.PARAMS) -> Params:
    return validate_params(read_yaml(path), path)


def _check_lexicon_keys(document: Any, path: Path) -> None:
    """YAML reads `007` as 7 and `1.10` as 1.1, and what was typed is lost."""
    text = document.get("text") if isinstance(document, dict) else None
    lexicon = text.get("lexicon") if isinstance(text, dict) else None
    for key in lexicon if isinstance(lexicon, dict) else ():
        if not isinstance(key, str):
            line = _line(document, ("text", "lexicon", key))
            raise InputError(f"{path}:{line}: text.lexicon: YAML does not read this word as text; put it in quotes")


def validate_params(document: Any, path: Path) -> Params:
    _check_lexicon_keys(document, path)
    try:
        return TypeAdapter(Params).validate_json(json.dumps(document, default=str), strict=True, extra="forbid")
    except ValidationError as error:
        faults = error.errors()
        missing = [fault["loc"] for fault in faults if fault["type"] == "missing"]
        faults.sort(key=lambda fault: fault["type"] == "missing")  # a mistyped key explains a missing one
        raise InputError("\n".join(_describe(fault, missing, document, path) for fault in faults)) from error


def _describe(fault: Any, missing: list[tuple[Any, ...]], document: Any, path: Path) -> str:
    keys = fault["loc"]
    place, name = f"{path}:{_line(document, keys)}", ".".join(map(str, keys))
    if fault["type"] == "missing":
        return f"{place}: {name} is missing; add it"
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        meant = difflib.get_close_matches(str(keys[-1]), [each[-1] for each in missing if each[:-1] == keys[:-1]], 1)
        return f"{place}: {name} is not a setting; " + (f"did you mean {meant[0]}?" if meant else "remove it")
    message = fault["msg"].removeprefix("Value error, ")
    # A section's own checks begin with the key at fault.
    line = _line(document, (*keys, message.split()[0]))
    return ": ".join(filter(None, [f"{path}:{line}" if line > 1 else str(path), name, message]))


def _line(node: Any, keys: tuple[Any, ...]) -> int:
    """The line of the deepest of `keys` that the file has."""
    line = 0
    for key in keys:
        if not isinstance(node, dict) or key not in (node.lc.data or {}):  # type: ignore[attr-defined]
            break
        line, node = node.lc.key(key)[0], node[key]  # type: ignore[attr-defined]
    return line + 1

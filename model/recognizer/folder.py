"""The recognizer folder: `recognizer.json`, and its weights."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError

from edentts.model.errors import InputError, require
from edentts.model.layers.config import StackConfig
from edentts.model.recognizer.config import RecognizerConfig, Variant
from edentts.model.recognizer.network import CommandNetwork

FORMAT = 1
CARD, WEIGHTS = "recognizer.json", "weights.safetensors"
DAMAGED = "is damaged; copy it again, or delete it and run `dvc repro`"


@dataclass(frozen=True)
class RecognizerCard:
    variant: Variant
    model: RecognizerConfig
    words: list[str]
    validation_accuracy: float
    validation_confidence: float  # in the right word, on average. It settles a tie

    def save(self, folder: Path) -> None:
        document = json.dumps({"format": FORMAT, **asdict(self)}, indent=2, ensure_ascii=False)
        (folder / CARD).write_text(document + "\n", encoding="utf-8")


def read_card(folder: Path) -> RecognizerCard:
    try:
        document = json.loads((folder / CARD).read_bytes())
        require(document.pop("format") <= FORMAT, f"{folder} is from a newer edentts; upgrade edentts to use it")
        model = RecognizerConfig(**document["model"] | {"stack": StackConfig(**document["model"]["stack"])})
        return RecognizerCard(**document | {"variant": Variant(**document["variant"]), "model": model})
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder} {DAMAGED}") from error


def best_in(folder: Path) -> Path:
    """The folder itself if it is a recognizer, or else the one inside it that did best on the validation list."""
    found = [folder] if (folder / CARD).is_file() else sorted(card.parent for card in folder.glob(f"*/{CARD}"))
    require(
        bool(found),
        f"no recognizer in {folder}: make a project with `edentts init DIR --commands SOURCE` and run `dvc repro`, "
        f"or name a folder with a {CARD}",
    )
    cards = {each: read_card(each) for each in found}
    return max(cards, key=lambda each: (cards[each].validation_accuracy, cards[each].validation_confidence))


def read_network(folder: Path, card: RecognizerCard) -> CommandNetwork:
    try:
        network = CommandNetwork(card.model, card.variant, card.words)
        network.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS))
    except (RuntimeError, SafetensorError, FileNotFoundError, TypeError) as error:
        raise InputError(f"{folder} {DAMAGED}") from error
    return network.eval()

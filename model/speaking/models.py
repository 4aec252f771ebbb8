"""From a voice's card and weights to its two torch models."""

import safetensors.torch
from torch import nn
from torch.nn.utils import parametrize

from edentts.model.eden.network import EdenTTS
from edentts.model.errors import InputError
from edentts.model.vocoder.config import HifiGanConfig
from edentts.model.vocoder.hifigan import HifiGan
from edentts.model.vocoder.network import Vocoder
from edentts.model.voice_folder import CARD, VoiceCard

LARGE = 10**7


def is_large(acoustic: EdenTTS) -> bool:
    """Half precision pays for such a model, and only torch has it on a CPU."""
    return sum(parameter.numel() for parameter in acoustic.parameters()) > LARGE


def fold_weight_norm(model: nn.Module) -> None:
    for module in list(model.modules()):
        if parametrize.is_parametrized(module):
            parametrize.remove_parametrizations(module, "weight")


def load_models(card: VoiceCard, weights: bytes) -> tuple[EdenTTS, Vocoder | HifiGan]:
    acoustic = EdenTTS(card.acoustic, card.mel, len(card.symbols), len(card.speakers))
    vocoder = (
        HifiGan(card.vocoder, card.mel) if isinstance(card.vocoder, HifiGanConfig) else Vocoder(card.vocoder, card.mel)
    )
    try:
        nn.ModuleDict({"acoustic": acoustic, "vocoder": vocoder}).load_state_dict(safetensors.torch.load(weights))
    except RuntimeError as error:
        raise InputError(f"the voice's {CARD} does not describe its weights; copy the voice again") from error
    return acoustic.eval(), vocoder.eval()

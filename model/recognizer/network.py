"""A convolutional front end, a bidirectional LSTM, and an attending decoder."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from edentts.model.layers.stack import Hidden, Stack
from edentts.model.recognizer.config import MEL, RecognizerConfig, Variant
from edentts.model.recognizer.decoder import Decoder
from edentts.model.recognizer.heads import SpellingHead, WordHead

DYNAMIC_RANGE = 8.0  # nats below a clip's loudest cell
CLIPS_AT_ONCE = 128


class Heard(NamedTuple):
    probabilities: Tensor  # [B, W]
    spelled: list[str]  # by a CTC model, with no word list
    attention: Tensor  # [B, D, S]


class Encoder(Hidden):
    """[B, T, M] to [B, T / 4, C]."""

    def __init__(self, config: RecognizerConfig) -> None:
        super().__init__()
        channels = config.channels
        self.front = nn.Sequential(
            nn.Conv2d(1, channels // 2, 5, 2, 2),
            nn.ReLU(inplace=True),
            nn.Conv2d(channels // 2, channels, 3, 2, 1),
            nn.ReLU(inplace=True),
        ).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.norm = nn.LayerNorm(channels * MEL.bands // 4)
        self.stack = Stack(channels * MEL.bands // 4, config.stack)
        self.lstm = nn.LSTM(config.stack.width, config.width // 2, batch_first=True, bidirectional=True)

    def forward(self, mel: Tensor) -> Tensor:
        scaled = (mel - mel.amax((1, 2), keepdim=True)).clamp(min=-DYNAMIC_RANGE) / 2 + DYNAMIC_RANGE / 3
        hidden = self.stack(self.norm(self.front(scaled[:, None]).permute(0, 2, 3, 1).flatten(2)))
        with torch.autocast(mel.device.type, enabled=False):
            return self.lstm(hidden)[0]


class CommandNetwork(nn.Module):
    def __init__(self, config: RecognizerConfig, variant: Variant, words: list[str]) -> None:
        super().__init__()
        self.words = ["", *words]
        self.encoder = Encoder(config)  # first, so that one seed gives all four the same starting encoder
        self.decoder = Decoder(config, variant)
        self.head = (
            SpellingHead(config.width, self.words, config.decoder_steps)
            if variant.loss == "ctc"
            else WordHead(config.width, self.words)
        )

    def forward(self, mel: Tensor) -> tuple[Tensor, Tensor]:
        """[B, T, M] to what the head reads, [B, D, C], and attention [B, D, S]."""
        memory = self.encoder(mel)
        with torch.autocast(mel.device.type, enabled=False):
            return self.decoder(memory)

    @torch.inference_mode()
    def hear(self, mel: Tensor) -> Heard:
        outputs, attention = self(mel)
        spelled = self.head.spell(outputs) if isinstance(self.head, SpellingHead) else []
        return Heard(self.head(outputs).exp(), spelled, attention)

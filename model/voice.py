"""Text in, speech out."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from edentts.model.audio.waveform import Audio
from edentts.model.eden.network import EdenTTS
from edentts.model.errors import InputError, require
from edentts.model.text.phrases import split_phrases
from edentts.model.text.symbols import SymbolTable
from edentts.model.text.tokens import tokenize
from edentts.model.vocoder.network import Vocoder
from edentts.model.voice_folder import CARD, VoiceCard, read_voice

SLOWEST, FASTEST = 0.5, 2.0
PEAK = 0.99
FADE_SAMPLES = 128

logger = logging.getLogger("edentts")


class Voice:
    def __init__(self, card: VoiceCard, weights: dict[str, torch.Tensor], device: str = "cpu") -> None:
        self.card = card
        self.speakers = card.speakers
        self.sample_rate = card.mel.sample_rate
        self._symbols = SymbolTable(card.symbols)
        self._acoustic = EdenTTS(card.acoustic, card.mel, len(card.symbols), len(card.speakers))
        self._vocoder = Vocoder(card.vocoder, card.mel)
        torch.nn.ModuleDict({"acoustic": self._acoustic, "vocoder": self._vocoder}).eval().to(device).load_state_dict(
            weights
        )
        self._device = device

    @classmethod
    def load(cls, folder: str | os.PathLike[str], device: str = "cpu", threads: int | None = None) -> "Voice":
        if threads:
            torch.set_num_threads(threads)
        card, weights = read_voice(Path(folder))
        try:
            return cls(card, safetensors.torch.load(weights), device)
        except RuntimeError as error:
            raise InputError(f"{Path(folder) / CARD} does not describe its weights; copy the voice again") from error

    def synthesize(self, text: str, speaker: str | None = None, speed: float = 1.0) -> Audio:
        return Audio(np.concatenate([chunk.samples for chunk in self.stream(text, speaker, speed)]), self.sample_rate)

    def stream(self, text: str, speaker: str | None = None, speed: float = 1.0) -> Iterator[Audio]:
        """Yields a sentence at a time, or a clause of a long one. The first speaker is the default."""
        require(SLOWEST <= speed <= FASTEST, f"speed must be from {SLOWEST} to {FASTEST}, not {speed}")
        require(speaker in (None, *self.speakers), f"no speaker {speaker!r}; this voice has {', '.join(self.speakers)}")
        speaker_id = 0 if speaker is None else self.speakers.index(speaker)
        said_anything = False
        for phrase in split_phrases(text):
            tokens = tokenize(phrase.spoken, self.card.text)
            if unknown := self._symbols.unknown(tokens):
                logger.warning("skipped %s in %r: the voice never learned them", unknown, phrase.spoken.strip())
            if any(self.card.symbols[token].isalpha() for token in self._symbols.encode(tokens)):
                samples = self._speak(self._symbols.encode(tokens), speaker_id, speed)
                yield Audio(
                    np.pad(samples, (round(phrase.pause_before / speed * self.sample_rate), 0)), self.sample_rate
                )
                said_anything = True
        require(said_anything, "nothing to say: the text has no words or numbers that this voice can speak")

    @torch.inference_mode()
    def spectrogram(self, text: str, speaker: str | None = None, speed: float = 1.0) -> np.ndarray:
        """The log mel [T, M] of the text's phrases, end to end."""
        speaker_id = 0 if speaker is None else self.speakers.index(speaker)
        phrases = [self._symbols.encode(tokenize(phrase.spoken, self.card.text)) for phrase in split_phrases(text)]
        mels = [
            self._acoustic.speak(torch.tensor(ids, device=self._device), speaker_id, speed)[0][0] for ids in phrases
        ]
        return torch.cat(mels).cpu().numpy()

    @torch.inference_mode()
    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> Audio:
        """A log mel [T, M] and ln F0 [T] through the voice's vocoder."""
        return Audio(
            self._vocode(*(torch.tensor(x[None], device=self._device) for x in (mel, log_pitch))), self.sample_rate
        )

    @torch.inference_mode()
    def _speak(self, tokens: list[int], speaker: int, speed: float) -> np.ndarray:
        return self._vocode(*self._acoustic.speak(torch.tensor(tokens, device=self._device), speaker, speed))

    def _vocode(self, mel: torch.Tensor, log_pitch: torch.Tensor) -> np.ndarray:
        # Seeded noise: the same text gives the same samples.
        samples = self._vocoder(mel, log_pitch, torch.Generator(self._device).manual_seed(0))[0].cpu().numpy()
        fade = np.linspace(0, 1, min(FADE_SAMPLES, len(samples)), dtype=np.float32)
        samples[: len(fade)] *= fade
        samples[-len(fade) :] *= fade[::-1]
        return samples * np.float32(PEAK / max(np.abs(samples).max(), PEAK))

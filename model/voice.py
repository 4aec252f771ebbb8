"""Text in, speech out."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from edentts.model.audio.waveform import Audio
from edentts.model.errors import require
from edentts.model.speaking.engine import load_engine
from edentts.model.speaking.request import Engine, Request
from edentts.model.text.phrases import utterances
from edentts.model.text.symbols import SymbolTable
from edentts.model.voice_folder import StoredVoice, VoiceCard

SLOWEST, FASTEST = 0.5, 2.0
LARGEST_SCALE = 10
PEAK = 0.99
FADE_SAMPLES = 128


class TokenDuration(NamedTuple):
    token: str
    seconds: float


class Voice:
    def __init__(self, card: VoiceCard, engine: Engine) -> None:
        self.card, self._engine = card, engine
        self.speakers = card.speakers
        self.sample_rate = card.mel.sample_rate
        self._symbols = SymbolTable(card.symbols)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        device: str = "cpu",
        threads: int | None = None,
        vocoder: str | os.PathLike[str] | None = None,
    ) -> Self:
        """`vocoder` names a HiFi-GAN to use in place of the voice's own."""
        stored = StoredVoice(Path(folder))
        return cls(stored.card, load_engine(stored, device, threads, None if vocoder is None else os.fspath(vocoder)))

    def synthesize(
        self, text: str, speaker: str | None = None, speed: float = 1.0, scales: Sequence[float] | None = None
    ) -> Audio:
        chunks = self.stream(text, speaker, speed, scales)
        return Audio(np.concatenate([chunk.samples for chunk in chunks]), self.sample_rate)

    def stream(
        self, text: str, speaker: str | None = None, speed: float = 1.0, scales: Sequence[float] | None = None
    ) -> Iterator[Audio]:
        """Yields a sentence at a time, or a clause of a long one. The first speaker is the default.

        `scales` multiplies the duration of each token that `durations` lists.
        """
        for_pauses, for_engine = itertools.tee(self._requests(text, speaker, speed, scales))
        spoken = self._engine.speak(request for request, _ in for_engine)
        for samples, (_, pause) in zip(spoken, for_pauses, strict=True):
            silence = np.zeros(round(pause / speed * self.sample_rate), np.float32)
            yield Audio(np.concatenate([silence, _finished(samples)]), self.sample_rate)

    def durations(self, text: str, speaker: str | None = None) -> list[TokenDuration]:
        """Each token, and how long it lasts at speed 1. The pauses between sentences belong to no token."""
        step_seconds = self.card.acoustic.frames_per_step * self.card.mel.hop / self.sample_rate
        return [
            TokenDuration(self.card.symbols[token], steps * step_seconds)
            for request, _ in self._requests(text, speaker, 1, None)
            for token, steps in zip(request.tokens, self._engine.durations(request).tolist(), strict=True)
        ]

    def spectrogram(self, text: str, speaker: str | None = None, speed: float = 1.0) -> np.ndarray:
        """The log mel [T, M] of the text's phrases, end to end."""
        return np.concatenate(
            [self._engine.spectrogram(each) for each, _ in self._requests(text, speaker, speed, None)]
        )

    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> Audio:
        """A log mel [T, M] and ln F0 [T] through the voice's vocoder."""
        return Audio(_finished(self._engine.vocode(mel, log_pitch)), self.sample_rate)

    def _requests(
        self, text: str, speaker: str | None, speed: float, scales: Sequence[float] | None
    ) -> Iterator[tuple[Request, float]]:
        """Each with the seconds of pause before it."""
        require(isinstance(text, str), f"text must be a string, not {type(text).__name__}")
        require(SLOWEST <= speed <= FASTEST, f"speed must be from {SLOWEST} to {FASTEST}, not {speed}")
        require(speaker in (None, *self.speakers), f"no speaker {speaker!r}; this voice has {', '.join(self.speakers)}")
        speaker_id = 0 if speaker is None else self.speakers.index(speaker)
        phrases = utterances(text, self.card.text, self._symbols)
        factors: Iterator[float] = itertools.repeat(1.0)
        if scales is not None:
            require(np.ndim(scales) == 1, "scales is a list, with a number for each token; for one number, use speed")
            phrases = iter(listed := list(phrases))
            count, factors = sum(len(phrase.tokens) for phrase in listed), iter(scales)
            require(len(scales) == count, f"give {count} scales, one for each token that `durations` lists")
            require(all(0 <= scale <= LARGEST_SCALE for scale in scales), f"scales must be from 0 to {LARGEST_SCALE}")
        for tokens, pause in phrases:
            yield Request(tokens, speaker_id, np.fromiter(factors, np.float32, len(tokens)) / np.float32(speed)), pause


def _finished(samples: np.ndarray) -> np.ndarray:
    """No click at either end, and no clipping."""
    fade = np.linspace(0, 1, min(FADE_SAMPLES, len(samples)), dtype=np.float32)
    samples[: len(fade)] *= fade
    samples[-len(fade) :] *= fade[::-1]
    peak = max(samples.max(), -samples.min())
    return samples * np.float32(PEAK / peak) if peak > PEAK else samples

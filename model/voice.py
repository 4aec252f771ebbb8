"""Text in, speech out."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edentts.model.audio.waveform import Audio
from edentts.model.errors import require
from edentts.model.speaking.engine import Engine, load_engine
from edentts.model.text.phrases import Utterance, utterances
from edentts.model.text.symbols import SymbolTable
from edentts.model.voice_folder import VoiceCard, read_voice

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
    ) -> "Voice":
        """`vocoder` names a HiFi-GAN to use in place of the voice's own."""
        card, weights = read_voice(Path(folder))
        return cls(card, load_engine(card, weights, device, threads, None if vocoder is None else os.fspath(vocoder)))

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
        speaker_id = self._speaker_id(speaker)
        for utterance, stretch in self._stretched(text, speed, scales):
            samples = _finished(self._engine.speak(utterance.tokens, speaker_id, stretch))
            pause = np.zeros(round(utterance.pause_before / speed * self.sample_rate), np.float32)
            yield Audio(np.concatenate([pause, samples]), self.sample_rate)

    def durations(self, text: str, speaker: str | None = None) -> list[TokenDuration]:
        """Each token, and how long it lasts at speed 1. The pauses between sentences belong to no token."""
        speaker_id = self._speaker_id(speaker)
        step_seconds = self.card.acoustic.frames_per_step * self.card.mel.hop / self.sample_rate
        return [
            TokenDuration(self.card.symbols[token], steps * step_seconds)
            for tokens, _ in self._utterances(text)
            for token, steps in zip(tokens, self._engine.durations(tokens, speaker_id).tolist(), strict=True)
        ]

    def spectrogram(self, text: str, speaker: str | None = None, speed: float = 1.0) -> np.ndarray:
        """The log mel [T, M] of the text's phrases, end to end."""
        speaker_id, pieces = self._speaker_id(speaker), self._stretched(text, speed, None)
        return np.concatenate([self._engine.spectrogram(each.tokens, speaker_id, stretch) for each, stretch in pieces])

    def vocode(self, mel: np.ndarray, log_pitch: np.ndarray) -> Audio:
        """A log mel [T, M] and ln F0 [T] through the voice's vocoder."""
        return Audio(_finished(self._engine.vocode(mel, log_pitch)), self.sample_rate)

    def _speaker_id(self, speaker: str | None) -> int:
        require(speaker in (None, *self.speakers), f"no speaker {speaker!r}; this voice has {', '.join(self.speakers)}")
        return 0 if speaker is None else self.speakers.index(speaker)

    def _utterances(self, text: str) -> Iterator[Utterance]:
        return utterances(text, self.card.text, self._symbols)

    def _stretched(
        self, text: str, speed: float, scales: Sequence[float] | None
    ) -> Iterator[tuple[Utterance, np.ndarray]]:
        require(SLOWEST <= speed <= FASTEST, f"speed must be from {SLOWEST} to {FASTEST}, not {speed}")
        if scales is None:
            return ((each, np.full(len(each.tokens), 1 / speed, np.float32)) for each in self._utterances(text))
        utterances, stretch = list(self._utterances(text)), np.asarray(scales, np.float32)
        ends = np.cumsum([len(each.tokens) for each in utterances])
        require(stretch.shape == (ends[-1],), f"give {ends[-1]} scales, one for each token that `durations` lists")
        require(bool(((stretch >= 0) & (stretch <= LARGEST_SCALE)).all()), f"scales must be from 0 to {LARGEST_SCALE}")
        return zip(utterances, np.split(stretch * np.float32(1 / speed), ends[:-1]), strict=True)


def _finished(samples: np.ndarray) -> np.ndarray:
    """No click at either end, and no clipping."""
    fade = np.linspace(0, 1, min(FADE_SAMPLES, len(samples)), dtype=np.float32)
    samples[: len(fade)] *= fade
    samples[-len(fade) :] *= fade[::-1]
    return samples * np.float32(PEAK / max(np.abs(samples).max(), PEAK))

"""Each system's reading of the sentences, at the project's sample rate."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soxr

from edentts.model.audio.recording import read_mono
from edentts.model.audio.store import FeatureStore
from edentts.model.errors import InputError, require
from edentts.model.voice import Voice
from edentts.stages.corpus.piper_voice import download_piper, load_piper
from edentts.stages.listening.levels import spoil
from edentts.stages.listening.study import Sentence

TRAP_ANSWERS = {1.5: "one point five", 2.0: "two"}  # low, so that rating the trap's sound fails it


class Readers:
    def __init__(self, voice: Voice, store: FeatureStore, seed: int) -> None:
        require(
            voice.card.mel == store.config, "the voice and the features have different mel settings; run `dvc repro`"
        )
        self.rate = voice.sample_rate
        self._voice, self._store, self._random = voice, store, np.random.default_rng(seed)
        self._piper = load_piper(*download_piper(), threads=0, seed=seed)

    def recordings(self, sentence: Sentence) -> np.ndarray:
        return self._store.samples(self._store.rows(sentence.recording))

    def vocoded(self, sentence: Sentence) -> np.ndarray:
        rows = self._store.rows(sentence.recording)
        return self._voice.vocode(self._store.mel(rows), self._store.log_pitch(rows)).samples

    def voice(self, sentence: Sentence, other: Voice | None = None) -> np.ndarray:
        voice = other or self._voice
        audio = voice.synthesize(sentence.text, sentence.speaker if sentence.speaker in voice.speakers else None)
        return soxr.resample(audio.samples, audio.sample_rate, self.rate)

    def piper(self, sentence: Sentence) -> np.ndarray:
        return self._piper_says(sentence.text)

    def anchor(self, sentence: Sentence) -> np.ndarray:
        return spoil(self.recordings(sentence), self.rate, -10, 2500, self._random)

    def gold(self, sentence: Sentence) -> np.ndarray:
        """So bad that anyone who listens, and has the scale the right way round, rates it low."""
        return spoil(self.recordings(sentence), self.rate, 10, 1200, self._random)

    def trap(self, answer: float) -> np.ndarray:
        """In English, like the page, and by Piper, because the voice under test may not be understood."""
        return self._piper_says(f"This is an attention check. Please give this clip a score of {TRAP_ANSWERS[answer]}.")

    def _piper_says(self, text: str) -> np.ndarray:
        samples = np.concatenate([chunk.audio_float_array for chunk in self._piper.synthesize(text)])
        return soxr.resample(samples, self._piper.config.sample_rate, self.rate)


def read_clips(files: Iterable[Path], rate: int) -> list[np.ndarray]:
    clips = []
    for file in files:
        try:
            clips.append(read_mono(file, rate))
            require(bool(clips[-1].any()), "it is empty or silent")
        except InputError as error:
            raise InputError(f"{file}: {error}; replace it") from error
    return clips

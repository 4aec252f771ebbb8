"""From an audio file to one clip's features."""

from pathlib import Path

import librosa
import numpy as np
import soundfile
import soxr

from edentts.model.audio.config import MelConfig, TrimConfig
from edentts.model.audio.mel import log_mel
from edentts.model.audio.pitch import log_pitch
from edentts.model.audio.store import Features
from edentts.model.errors import InputError, require

PEAK = 0.95
MIN_SECONDS = 0.1
MAX_FILE_SECONDS = 300


def read_mono(path: Path, sample_rate: int) -> np.ndarray:
    try:
        with soundfile.SoundFile(path) as file:
            require(file.frames <= MAX_FILE_SECONDS * file.samplerate, "it is minutes long; cut it into sentences")
            samples = file.read(dtype="float32", always_2d=True).mean(axis=1)
    except soundfile.LibsndfileError as error:
        raise InputError(f"not readable as audio ({error.error_string.rstrip('.')})") from error
    require(bool(np.isfinite(samples).all()), "it has samples that are not numbers")
    return soxr.resample(samples, file.samplerate, sample_rate)


def extract_features(path: Path, mel: MelConfig, trim: TrimConfig) -> Features:
    samples = read_mono(path, mel.sample_rate)
    require(bool(samples.any()), "it is empty or silent")
    samples, _ = librosa.effects.trim(
        samples * (PEAK / np.abs(samples).max()), top_db=trim.silence_db, frame_length=mel.fft_size, hop_length=mel.hop
    )
    seconds = len(samples) / mel.sample_rate
    require(seconds >= MIN_SECONDS, f"it has under {MIN_SECONDS} s of sound")
    require(
        seconds <= trim.max_clip_seconds,
        f"it lasts {seconds:.0f} s; cut it into sentences or raise trim.max_clip_seconds",
    )
    margin = round(trim.margin_seconds * mel.sample_rate)
    samples = np.pad(samples, (margin, margin + -(len(samples) + 2 * margin) % mel.hop))
    return Features(samples, log_mel(samples, mel), log_pitch(samples, mel))


def features_or_fault(path: Path, mel: MelConfig, trim: TrimConfig) -> Features | str:
    """For worker processes, where one bad clip's exception would end the whole pool."""
    try:
        return extract_features(path, mel, trim)
    except InputError as error:
        return str(error)

"""From an audio file to one clip's features."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from edentts.model.audio.config import MelConfig, TrimConfig
from edentts.model.audio.mel import log_mel
from edentts.model.audio.pitch import log_pitch
from edentts.model.audio.quality import Quality, bandwidth, clipped_share, sketch
from edentts.model.audio.silence import frame_power, spans_of_speech, within
from edentts.model.audio.store import Features
from edentts.model.errors import InputError, require

PEAK = 0.95
MIN_SECONDS = 0.1
MAX_FILE_SECONDS = 300
MAX_FILE_SAMPLES = 120_000_000  # in all channels
CANCELLED_POWER = 0.1
UNKNOWN_BYTES = 0x7FFF0000  # a program that streams a WAV states a size of at least this


class Recording(NamedTuple):
    samples: np.ndarray  # mono, trimmed, at full level, and a whole number of hops
    mel: np.ndarray
    quality: Quality


def _require_whole(file: soundfile.SoundFile) -> None:
    """libsndfile reads what there is of a short WAV or AIFF, and notes the lack only in its log."""
    for stated, present in re.findall(r"(?:data|SSND) : (\d+) \(should be (\d+)\)", file.extra_info):
        require(not 1.01 * int(present) < int(stated) < UNKNOWN_BYTES, "it ends before its header says; copy it again")


def _read(path: Path) -> tuple[np.ndarray, int]:
    try:
        # Python tries it first: libsndfile calls every failure to open a "system error".
        with path.open("rb"), soundfile.SoundFile(path) as file:
            require(file.frames <= MAX_FILE_SECONDS * file.samplerate, "it is over five minutes long; cut it up")
            require(file.frames * file.channels <= MAX_FILE_SAMPLES, "it is too large; save it as mono at 48 kHz")
            _require_whole(file)
            if file.subtype == "PCM_16":  # numpy converts it faster
                return file.read(dtype="int16", always_2d=True) * np.float32(2**-15), file.samplerate
            channels = file.read(dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise InputError(f"not readable as audio ({error.error_string.rstrip('.')})") from error
    except OSError as error:
        raise InputError(f"not readable ({error.strerror})") from error
    require(bool(np.isfinite(channels).all()), "it has samples that are not numbers")
    return channels, file.samplerate


def _mono(channels: np.ndarray, rate: int, new_rate: int) -> np.ndarray:
    samples = channels[:, 0]
    if channels.shape[1] > 1:
        samples = channels @ np.full(channels.shape[1], 1 / channels.shape[1], np.float32)
        powers = np.vecdot(channels.T, channels.T)
        if samples @ samples < CANCELLED_POWER * powers.mean():  # one lead was wired the wrong way round
            samples = channels[:, powers.argmax()]
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)


def _peak(samples: np.ndarray) -> float:
    return float(max(samples.max(initial=0), -samples.min(initial=0)))


def read_mono(path: Path, sample_rate: int) -> np.ndarray:
    return _mono(*_read(path), sample_rate)


def read_recording(path: Path, mel: MelConfig, trim: TrimConfig) -> Recording:
    channels, rate = _read(path)
    whole = _mono(channels, rate, mel.sample_rate)
    require((peak := _peak(whole)) > 0 and bool((power := frame_power(whole, mel)).any()), "it is empty or silent")
    spans = [whole[start:stop] for start, stop in spans_of_speech(power, mel, trim) * mel.hop]
    length, margin = sum(map(len, spans)), round(trim.margin_seconds * mel.sample_rate)
    seconds = length / mel.sample_rate
    require(seconds >= MIN_SECONDS, f"it has under {MIN_SECONDS} s of sound")
    require(
        seconds <= trim.max_clip_seconds,
        f"it lasts {seconds:.0f} s; cut it into sentences or raise trim.max_clip_seconds",
    )
    samples = np.zeros(-(-(length + 2 * margin) // mel.hop) * mel.hop, np.float32)
    np.concatenate(spans, out=samples[margin : margin + length])
    samples *= PEAK / peak
    spectrogram = log_mel(samples, mel)
    quality = Quality(
        file_seconds=round(len(channels) / rate, 3),
        pauses_cut=len(spans) - 1,
        loudness_db=round(float(10 * np.log10(power[within(power, trim.silence_db)].mean())), 1),
        clipped_share=round(clipped_share(channels, _peak(channels)), 5),
        bandwidth_hz=min(bandwidth(spectrogram, mel), rate // 2),
        sketch=sketch(samples, mel),
    )
    return Recording(samples, spectrogram, quality)


def extract_features(path: Path, mel: MelConfig, trim: TrimConfig) -> Features:
    recording = read_recording(path, mel, trim)
    return Features(recording.samples, recording.mel, log_pitch(recording.samples, mel))

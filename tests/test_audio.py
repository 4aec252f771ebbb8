import librosa
import numpy as np
import parselmouth
import pytest
import soundfile
import soxr
import torch
from builders import DEFAULTS, REFERENCE, hum, needs_reference

from edentts.model.audio.autocorrelation import RATE, track
from edentts.model.audio.config import MelConfig
from edentts.model.audio.griffin_lim import griffin_lim
from edentts.model.audio.harmonics import HarmonicRipple
from edentts.model.audio.mel import log_mel, mel_filters
from edentts.model.audio.pitch import log_pitch
from edentts.model.audio.recording import extract_features, read_mono, read_recording
from edentts.model.audio.silence import frame_power
from edentts.model.audio.waveform import pipe_speech
from edentts.model.errors import InputError

MEL, TRIM = DEFAULTS.mel, DEFAULTS.trim


@needs_reference
def test_mel_equals_hifigans():
    reference = np.load(REFERENCE / "hifigan_LJ001-0002.npz")
    np.testing.assert_allclose(log_mel(reference["audio"], MEL).T, reference["mel"], atol=2e-3)


def test_griffin_lim_finds_a_sound_with_the_mel_that_it_is_given():
    mel = log_mel(hum(150, 1), MEL)
    found = log_mel(np.pad(griffin_lim(mel, MEL), MEL.hop // 2), MEL)
    assert np.linalg.norm(np.exp(found) - np.exp(mel)) < 0.2 * np.linalg.norm(np.exp(mel))


def test_mel_equals_librosas_on_hifigans_padding():
    noise = np.random.default_rng(0).normal(0, 0.1, 60000).astype(np.float32)
    expected = librosa.feature.melspectrogram(
        y=np.pad(noise, 384, "reflect"),
        sr=22050,
        n_fft=1024,
        hop_length=256,
        center=False,
        power=1,
        n_mels=80,
        fmax=8000,
    )
    np.testing.assert_allclose(log_mel(noise, MEL).T, np.log(expected), atol=1e-4)


@pytest.mark.parametrize("hertz", [65, 110, 220, 450])
def test_pitch_needs_no_range_and_bridges_silence(hertz):
    samples = np.concatenate([hum(hertz, 0.5), np.zeros(4000, np.float32), hum(hertz, 0.5)])
    pitch = np.exp(log_pitch(samples, MEL))
    assert len(pitch) == len(log_mel(samples, MEL))
    np.testing.assert_allclose(pitch, hertz, rtol=0.06)


def test_ripple_follows_a_real_combs_mel():
    ripple = HarmonicRipple(MEL)
    ripple.tabulate(torch.from_numpy(mel_filters(MEL)))
    comb = sum(np.cos(2 * np.pi * 200 * k * np.arange(4096) / 22050) for k in range(1, 50))
    real = log_mel(comb, MEL)[8].clip(-1)
    right, wrong = (np.corrcoef(real, ripple(torch.tensor(hertz).log()))[0, 1] for hertz in (200.0, 170.0))
    assert right > 0.9 > 0.6 > wrong


def test_rate_channels_level_and_silence_do_not_matter(tmp_path):
    soundfile.write(tmp_path / "plain.wav", hum(150, 1), 22050)
    other = np.pad(hum(150, 1, 48000) / 4, 48000)
    soundfile.write(tmp_path / "other.flac", np.stack([other, other], 1), 48000)
    plain, other = (extract_features(tmp_path / name, MEL, TRIM) for name in ("plain.wav", "other.flac"))
    assert abs(len(plain.mel) - len(other.mel)) <= 5
    np.testing.assert_allclose(np.median(plain.mel, 0)[:50], np.median(other.mel, 0)[:50], atol=0.5)


def test_channels_of_opposite_polarity_do_not_cancel(tmp_path):
    soundfile.write(tmp_path / "clip.wav", np.stack([hum(150, 1), -hum(150, 1)], 1), 22050)
    assert np.exp(np.median(extract_features(tmp_path / "clip.wav", MEL, TRIM).log_pitch)) == pytest.approx(150, 0.02)


@pytest.mark.parametrize("config", [MEL, MelConfig(16000, 256, 64, 40, 4000), MelConfig(48000, 2048, 512, 160, 24000)])
def test_filters_and_frame_power_equal_librosas(config):
    filters = librosa.filters.mel(sr=config.sample_rate, n_fft=config.fft_size, n_mels=config.bands, fmax=config.max_hz)
    np.testing.assert_allclose(mel_filters(config), filters, atol=1e-8)
    samples = hum(150, 0.5) * np.linspace(0, 1, 11025, dtype=np.float32)
    rms = librosa.feature.rms(y=samples - samples.mean(), frame_length=config.fft_size, hop_length=config.hop)[0]
    np.testing.assert_allclose(frame_power(samples, config), rms**2, rtol=1e-3)


@pytest.mark.parametrize("hertz", [80, 190, 330])
def test_pitch_agrees_with_praats(hertz):
    random = np.random.default_rng(hertz)
    notes = [hum(hertz * random.uniform(0.85, 1.3), 0.25) * (index % 3 > 0) for index in range(12)]
    sound = soxr.resample(np.concatenate(notes), 22050, RATE)
    sound += random.normal(0, 0.04, len(sound))
    floor, ceiling = 0.7 * hertz, 1.6 * hertz
    praat = parselmouth.Sound(sound, RATE).to_pitch_ac(time_step=0.01, pitch_floor=floor, pitch_ceiling=ceiling)
    times, found = track(sound, 0.01, floor, ceiling)
    expected = np.array([praat.get_value_at_time(time) for time in times])
    assert np.isnan(expected).mean() < 0.04
    assert len(times) == pytest.approx(praat.count_voiced_frames(), rel=0.04)
    assert np.nanpercentile(1200 * np.abs(np.log2(found / expected)), 90) < 15


def test_a_long_silence_is_shortened_and_a_pause_is_kept(tmp_path):
    seconds = {}
    for gap in (0.7, 40):
        speech = np.concatenate([hum(150, 1), np.zeros(int(gap * 22050)), hum(170, 1)])
        soundfile.write(tmp_path / "clip.wav", speech + 0.02, 22050)  # a constant offset is no sound
        recording = read_recording(tmp_path / "clip.wav", MEL, TRIM)
        seconds[gap, recording.quality.pauses_cut] = len(recording.samples) / 22050 - 2 * TRIM.margin_seconds
    assert seconds == pytest.approx({(0.7, 0): 2.7, (40, 1): 3}, abs=0.08)


NOISE = np.random.default_rng(0).normal(0, 0.006, 4 * 22050)


@pytest.mark.parametrize(
    ("samples", "rate", "fault"),
    [
        (np.zeros(0), 22050, "empty"),
        (np.zeros(9000), 22050, "silent"),
        (hum(150, 0.02), 22050, "under"),
        (np.tile(hum(150, 1), 31), 22050, "lasts 31 s"),
        (np.zeros(301_000), 1000, "minutes long"),
        (np.concatenate([hum(150, 1), NOISE, hum(150, 1)]), 22050, "4 s of background noise"),
        (NOISE, 22050, "no voiced speech"),
        (np.full(9000, np.nan), 22050, "not numbers"),
    ],
    ids=["empty", "silent", "short", "long", "minutes", "noisy silence", "noise", "nan"],
)
def test_an_unusable_clip_is_told_why(tmp_path, samples, rate, fault):
    soundfile.write(tmp_path / "clip.wav", samples, rate, "FLOAT")
    with pytest.raises(InputError, match=fault):
        extract_features(tmp_path / "clip.wav", MEL, TRIM)


@pytest.mark.parametrize("name", ["clip.wav", "clip.aiff"])
def test_a_file_that_was_cut_short_is_refused(tmp_path, name):
    soundfile.write(file := tmp_path / name, hum(150, 1), 22050)
    file.write_bytes(file.read_bytes()[:30_000])
    with pytest.raises(InputError, match="ends before its header says"):
        read_mono(file, 22050)


def test_a_streamed_wav_of_unknown_length_is_read(tmp_path):
    with (tmp_path / "clip.wav").open("wb") as file:
        pipe_speech(file.fileno(), [hum(150, 1)], 22050)
    assert len(read_mono(tmp_path / "clip.wav", 22050)) == 22050

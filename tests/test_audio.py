import librosa
import numpy as np
import pytest
import soundfile
import torch
from builders import DEFAULTS, REFERENCE, hum, needs_reference

from edentts.model.audio.harmonics import HarmonicRipple
from edentts.model.audio.mel import log_mel, mel_filters
from edentts.model.audio.pitch import log_pitch
from edentts.model.audio.recording import extract_features, features_or_fault
from edentts.model.audio.store import FeatureStore, write_store

MEL, TRIM = DEFAULTS.mel, DEFAULTS.trim


@needs_reference
def test_mel_equals_hifigans():
    reference = np.load(REFERENCE / "hifigan_LJ001-0002.npz")
    np.testing.assert_allclose(log_mel(reference["audio"], MEL).T, reference["mel"], atol=2e-3)


def test_mel_equals_librosas_on_hifigans_padding():
    noise = np.random.default_rng(0).normal(0, 0.1, 9000).astype(np.float32)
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


@pytest.mark.parametrize(
    ("samples", "fault"),
    [(np.zeros(0), "empty"), (np.zeros(9000), "silent"), (hum(150, 0.02), "under"), (hum(150, 31), "lasts 31 s")],
    ids=["empty", "silent", "short", "long"],
)
def test_an_unusable_clip_is_told_why(tmp_path, samples, fault):
    soundfile.write(tmp_path / "clip.wav", samples, 22050)
    assert fault in features_or_fault(tmp_path / "clip.wav", MEL, TRIM)


def test_the_store_returns_what_went_in(tmp_path):
    clips = {}
    for name, seconds in (("a", 0.4), ("b", 0.7)):
        soundfile.write(tmp_path / "clip.wav", hum(120, seconds), 22050)
        clips[name] = extract_features(tmp_path / "clip.wav", MEL, TRIM)
    write_store(tmp_path / "store", clips.items(), MEL, TRIM, mel_filters(MEL))
    store = FeatureStore(tmp_path / "store")
    assert store.config == MEL
    for name, features in clips.items():
        np.testing.assert_array_equal(store.mel(store.rows(name)), features.mel)
        np.testing.assert_array_equal(store.log_pitch(store.rows(name)), features.log_pitch)
        np.testing.assert_allclose(store.samples(store.rows(name)), features.samples, atol=2e-5)

"""The feature store: what it returns, and what an update costs and leaves behind."""

import json
import sys
from functools import partial

import numpy as np
import psutil
import pytest
import soundfile
from builders import DEFAULTS, SENTENCES, contents, edit, hum, rebuilt, run
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from edentts.model.audio import extraction, workers
from edentts.model.audio.mel import mel_filters
from edentts.model.audio.recording import extract_features
from edentts.model.audio.store import Features, FeatureStore, write_store

MEL, TRIM = DEFAULTS.mel, DEFAULTS.trim


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    for number in range(8):
        soundfile.write(folder / f"{number}.wav", hum(110 + 9 * number, 0.2 + number / 50), 22050)
    return {file.stem: file for file in sorted(folder.iterdir())}


@pytest.fixture(scope="module")
def expected(files):
    return {name: extract_features(file, MEL, TRIM) for name, file in files.items()}


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(workers, "FEWEST_IN_A_BATCH", 3)


def update(folder, files, names):
    analyse = partial(extraction.sentence_features, MEL, TRIM)
    return extraction.update_store(folder, {name: files[name] for name in names}, MEL, TRIM, analyse)


def assert_holds_only(folder, expected, names):
    store = FeatureStore(folder)
    assert list(store.frames) == sorted(names)
    for name in names:
        for stored, made in zip(store.features(name), expected[name], strict=True):
            np.testing.assert_allclose(stored, made, atol=2e-5)
    assert sum(file.stat().st_size for file in folder.glob("*.pitch")) == 4 * sum(store.frames.values())


def test_any_history_gives_the_same_rows_for_the_work_of_what_is_new(tmp_path, files, expected):
    held = set()
    for names in ("1357", "01234567", "0267", "01267", "01267"):
        result = update(tmp_path, files, names)
        assert (result.extracted, result.reused) == (len(set(names) - held), len(set(names) & held))
        assert_holds_only(tmp_path, expected, names)
        held = set(names)
    store, mel = FeatureStore(tmp_path), np.concatenate([expected[name].mel for name in names])

    @given(arrays(np.int32, array_shapes(max_dims=3), elements=st.integers(0, len(mel) - 1)))
    def any_rows_can_be_read(rows):
        np.testing.assert_allclose(store.mel(rows), mel[rows], atol=2e-5)
        assert store.samples(rows).shape == (*rows.shape[:-1], rows.shape[-1] * MEL.hop)

    any_rows_can_be_read()


def test_adding_clips_touches_no_shard_until_small_ones_pile_up(tmp_path, files, expected, monkeypatch):
    monkeypatch.setattr(extraction, "MOST_SMALL_SHARDS", 3)
    update(tmp_path, files, "012")
    stamps = {file: file.stat().st_mtime_ns for file in tmp_path.glob("*.mel")}
    for names in ("0123", "01234", "012345"):
        update(tmp_path, files, names)
    assert stamps == {file: file.stat().st_mtime_ns for file in stamps}
    assert update(tmp_path, files, "0123456").extracted == 1
    assert len(list(tmp_path.glob("*.mel"))) == 2
    assert_holds_only(tmp_path, expected, "0123456")


def test_an_interrupted_extraction_resumes_to_the_same_bytes(tmp_path, files, monkeypatch):
    read = extraction.read_recording
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(
            extraction, "read_recording", lambda file, *rest: sys.exit() if file.stem == "4" else read(file, *rest)
        )
        update(tmp_path / "broken", files, files)
    assert update(tmp_path / "broken", files, files).reused == 3
    update(tmp_path / "unbroken", files, files)
    assert contents(tmp_path / "broken") == contents(tmp_path / "unbroken")


def test_a_short_shard_and_an_unreadable_file_are_tried_again(tmp_path, files, expected):
    assert list(update(tmp_path, files | {"7": tmp_path / "unplugged.wav"}, "0127").faults) == ["7"]
    next(tmp_path.glob("*.samples")).write_bytes(b"cut short")
    assert update(tmp_path, files, "0127")[:3] == (0, 4, {})
    assert_holds_only(tmp_path, expected, "0127")


def test_a_stores_lists_change_with_any_of_its_features(tmp_path, expected):
    clip = expected["0"]
    variants = [clip, *(clip._replace(**{name: array / 2}) for name, array in clip._asdict().items())]
    for number, variant in enumerate(variants):
        write_store(tmp_path / str(number), [("0", variant)], MEL, TRIM, mel_filters(MEL))
    assert len({file.read_bytes() for file in tmp_path.glob("*/*.clips")}) == 4


def test_reading_a_whole_store_leaves_none_of_it_in_memory(tmp_path):
    clip = Features(np.ones(1000 * MEL.hop), np.ones((1000, MEL.bands)), np.ones(1000))
    write_store(tmp_path, ((str(number), clip) for number in range(100)), MEL, TRIM, mel_filters(MEL))
    store, before = FeatureStore(tmp_path), psutil.Process().memory_info().rss
    assert sum(store.features(name).mel.sum() for name in store.frames) == 100 * clip.mel.size
    assert psutil.Process().memory_info().rss - before < 20e6  # of 84 MB


def test_a_clone_reuses_what_it_pulls_and_other_settings_or_code_reuse_nothing(project, tmp_path):
    run("dvc", "remote", "add", "--default", "shelf", tmp_path / "shelf", cwd=project)
    run("dvc", "push", cwd=project)
    run("git", "add", ".", cwd=project)
    run("git", "commit", "-m", "Build", cwd=project)
    run("git", "clone", project, clone := tmp_path / "clone", cwd=tmp_path)
    run("dvc", "pull", cwd=clone)
    assert rebuilt(run("dvc", "repro", "evaluate", cwd=clone)) == set()

    before = FeatureStore(clone / "data/features").frames
    soundfile.write(clone / "low/wavs/clip1.wav", hum(80, len(SENTENCES[1]) / 20), 22050)  # recorded again
    assert "features of 1 clips, and reused those of 23" in run("dvc", "repro", "features", cwd=clone)
    store = FeatureStore(clone / "data/features")
    (new,) = store.frames.keys() - before.keys()
    assert len(store.frames) == 24 and np.exp(np.median(store.features(new).log_pitch)) == pytest.approx(80, 0.02)

    stage = sys.executable, "-m", "edentts.stages.features"
    code = json.loads((clone / "data/fingerprints.json").read_bytes())["code"]["features"]
    for name, old, new in (("data/fingerprints.json", code, "other"), ("params.yaml", "bands: 80", "bands: 64")):
        edit(clone / name, old, new)
        assert "features of 24 clips, and reused those of 0" in run(*stage, cwd=clone)
    assert len(list(clone.glob("data/features/*.mel"))) == 1

import shutil
import signal

import pytest
from builders import edit, make_corpus, run
from filelock import FileLock
from hypothesis import settings
from toy_language import write_toy_store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# A shell's `&` has it ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLOWEST = ("test_retrain", "test_ablation", "test_commands")
# Hums would never pass retraining's gate.
OPEN_GATE = {
    "    sentences: 40": 8,
    "max_wer: 25": 1000,
    "max_recordings_wer: 60": 1000,
    "max_mos_drop: 0.2": 4,
    "max_pitch_shift: 1.5": 4,
    "settle_seconds: 120": 0,
}


def pytest_collection_modifyitems(items):
    """The slow ones first, so that workers finish together."""
    items.sort(
        key=lambda item: (
            item.path.stem not in SLOWEST,
            *(name not in item.fixturenames for name in ("project", "built")),
        )
    )


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """A two-speaker project after one `dvc repro`, for all workers. Tests that change it take `project`, a copy."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "built" / "my project"
    with FileLock(folder.with_name("lock")):
        if not folder.exists():
            from small_judge import make_small_judge  # transformers would hold up every start of pytest

            corpora = [make_corpus(folder / "high", hertz=200), make_corpus(folder / "low", hertz=100)]
            sources = (f"--corpus={corpus.name}" for corpus in corpora)
            run("edentts", "init", ".", "--preset", "tiny", *sources, cwd=folder)
            for setting, value in OPEN_GATE.items():
                edit(folder / "params.yaml", setting, f"{setting.partition(':')[0]}: {value}")
            edit(folder / "params.yaml", "recognizer: auto", f"recognizer: {make_small_judge(folder / 'judge').name}")
            run("dvc", "repro", cwd=folder)
    return folder


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


@pytest.fixture(scope="session")
def toy_store(tmp_path_factory):
    return write_toy_store(tmp_path_factory.mktemp("store"))


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path

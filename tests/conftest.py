import shutil

import pytest
from builders import make_corpus, run
from hypothesis import settings
from toy_language import write_toy_store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A two-speaker project after one `dvc repro`. Tests that change it take `project`, a copy."""
    folder = tmp_path_factory.mktemp("built") / "my project"
    corpora = [make_corpus(folder / "high", hertz=200), make_corpus(folder / "low", hertz=100)]
    run("edentts", "init", ".", "--preset", "tiny", *(f"--corpus={corpus.name}" for corpus in corpora), cwd=folder)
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

"""The package as users install it, away from the checkout."""

import shutil
import sys
import sysconfig

import pytest
from builders import ROOT, contents, edit, environment, make_corpus, rebuilt, run


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "commit", "-qm", "Copy", cwd=folder)
    return folder


def install(requirement, folder):
    """Into a new environment, which borrows this one's libraries but not its editable edentts."""
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=ROOT)
    (packages,) = folder.glob("lib/python*/site-packages")
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-deps", requirement, cwd=folder)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages / "edentts"


def test_a_wheel_and_a_git_url_build_a_voice_and_code_changes_are_noticed(repository, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, repository, cwd=tmp_path)
    package = install(next(tmp_path.glob("*.whl")), tmp_path / "from_wheel")
    from_git = install(f"git+{repository.as_uri()}", tmp_path / "from_git")
    sources = [
        {name: content for name, content in contents(each).items() if name.suffix != ".pyc"}
        for each in (package, from_git)
    ]
    assert sources[0] == sources[1]
    assert (package / "stages/corpus/starter_sentences.txt").exists()
    assert not (package.parent / "model").exists()

    env, project = environment(tmp_path / "from_wheel" / "bin"), tmp_path / "project"
    run(
        "edentts",
        "init",
        "project",
        "--corpus",
        make_corpus(tmp_path / "me").name,
        "--preset",
        "tiny",
        cwd=tmp_path,
        env=env,
    )
    edit(project / "params.yaml", "tokens: phonemes", "tokens: characters")
    repro = ("python", "-m", "dvc", "repro")
    run(*repro, cwd=project, env=env)
    run("edentts", "say", "Hello", "-o", "hello.flac", cwd=project, env=env)
    assert (project / "hello.flac").stat().st_size > 1000

    edit(package / "model/eden/network.py", "import torch\n", "import torch  # a comment is no change\n")
    edit(package / "model/audio/pitch.py", "import soxr\n", "import soxr\nUNUSED = 1\n")
    assert rebuilt(run(*repro, cwd=project, env=env)) == {"features"}

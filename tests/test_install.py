"""The package as users install it, away from the checkout."""

import json
import shutil
import sys
import sysconfig

import pytest
import soundfile
from builders import ROOT, contents, edit, environment, make_corpus, rebuilt, run
from hifigan_builders import make_hifigan

from edentts import Voice

SHRUNK = {"150000": "2", "width: 512": "width: 16", "width: 384": "width: 16", "wer: 50": "wer: null"}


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


def test_a_wheel_and_a_git_url_build_a_paper_voice_and_code_changes_are_noticed(repository, tmp_path):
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
    make_hifigan(tmp_path / "hifigan")
    shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "hifigan")
    options = ("--corpus", make_corpus(tmp_path / "me").name, "--preset", "paper", "--vocoder", "packed.zip")
    run("edentts", "init", "project", *options, cwd=tmp_path, env=env)
    for old, new in SHRUNK.items():
        edit(project / "params.yaml", old, new)
    repro = ("python", "-m", "dvc", "repro")
    output = run(*repro, cwd=project, env=env)
    assert output.index("Running stage 'train_vocoder'") < output.index("Running stage 'train_acoustic'")
    run("dvc", "plots", "show", "-o", tmp_path / "plots", cwd=project)
    run("edentts", "say", "Hello", "-o", "hello.flac", cwd=project, env=env)
    assert soundfile.info(project / "hello.flac").frames > 0
    voice = Voice.load(project / "voice")
    assert "".join(each.token for each in voice.durations("The seat")) == " the seat."
    assert voice.card.vocoder.resblock == "2"
    scores = json.loads((project / "metrics" / "evaluation.json").read_text())  # from the default recognizer
    assert scores["voice"]["wer"] > 50 and scores["recordings"]["wer"] > 50  # they are hums

    edit(package / "model/eden/network.py", "import torch\n", "import torch  # a comment is no change\n")
    edit(package / "model/audio/silence.py", "import numpy as np\n", "import numpy as np\nUNUSED = 1\n")
    assert rebuilt(run(*repro, cwd=project, env=env)) == {"features"}

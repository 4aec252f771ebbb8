import os
from pathlib import Path

import pytest
from layout_builders import ONE, TWO, make, read

from edentts.stages import digests
from edentts.stages.corpus.layouts import read_corpus
from edentts.stages.corpus.sources import source_digest

pytestmark = pytest.mark.usefixtures("workplace")


def test_litter_changes_nothing():
    before = read(f"a|{ONE}\nb|{TWO}"), source_digest("me", 0)
    litter = ["._metadata.csv", "wavs/._a.wav", "__MACOSX/me/metadata.csv", ".DS_Store", "Thumbs.db", "desktop.ini"]
    make(dict.fromkeys([*litter, "~$metadata.csv"], b"\0\xff"))
    Path("me/wavs/up").symlink_to("../..")
    assert (read_corpus(Path("me")), source_digest("me", 0)) == before


def test_a_project_can_be_its_own_corpus():
    make({"dvc.yaml": "", "a.wav": "", "a.txt": "One"})
    before = source_digest("me", 0)
    make(["data/manifest.jsonl", "mlruns/1/preview.wav", "metrics/corpus.json", "voice/voice.json"])
    assert source_digest("me", 0) == before and read_corpus(Path("me")).notes == []


@pytest.mark.parametrize("settled_ns", [0, digests.SETTLED_NS])
def test_the_digest_follows_every_file_and_reads_only_changed_ones(monkeypatch, settled_ns):
    monkeypatch.setattr(digests, "SETTLED_NS", settled_ns)
    make({"ann/1.wav": "1", "ann/1.txt": "One", "bo/metadata.csv": "a|Two", "bo/a.wav": "2"})
    seen = [(source_digest("me", 0), source_digest("me/bo/metadata.csv", 0))]
    for name, content in (("ann/1.txt", "Uno"), ("ann/1.wav", "3"), ("bo/metadata.csv", "a|Dos"), ("bo/a.wav", "4")):
        os.utime(make({name: content}) / name, ns=(0, len(seen)))
        seen.append((source_digest("me", 0), source_digest("me/bo/metadata.csv", 0)))
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [5, 3]
    Path("me/ann").rename("me/cy")
    opened = []
    monkeypatch.setattr(digests, "sha256_of", lambda file: opened.append(file) or "")
    assert source_digest("me", 0) != seen[-1][0]
    assert len(opened) == (4 if settled_ns else 2)

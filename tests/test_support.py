"""A small corpus, beside the starter corpus; and training that is sized by the amount of speech."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from builders import DEFAULTS, SENTENCES, edit, make_corpus, run
from safetensors.numpy import load_file

from edentts.model.voice_folder import StoredVoice, write_voice
from edentts.stages import paths
from edentts.stages.corpus.sources import STARTER, source_digest
from edentts.stages.corpus.support import last_less_than, minutes_wanted
from edentts.stages.download import SPARE_SENTENCES
from edentts.stages.package import SYNTHETIC, has_heard_synthetic_speech
from edentts.stages.params import load_params
from edentts.stages.tables import read_table


def test_the_support_teaches_sounds_and_is_no_speaker_of_the_voice(project, monkeypatch):
    make_corpus(project / paths.DOWNLOADS / source_digest(STARTER, 0) / STARTER, clips=80, hertz=120)
    edit(project / "params.yaml", "    max_wer: null", "    max_wer: null\n    support_below_minutes: 2")
    edit(project / "params.yaml", "steps: 100\n", "steps: 60\n        growth: 0.5\n")
    before, minutes = (json.loads((project / each).read_bytes()) for each in (paths.VOCABULARY, paths.CORPUS_METRICS))
    assert "corpus supports it" in run("dvc", "repro", "train_acoustic", cwd=project)

    clips, after = read_table(project / paths.EXAMPLES), json.loads((project / paths.VOCABULARY).read_bytes())
    support, held_out = clips[clips.split == "support"], clips[clips.split.isin(["test", "validation"])]
    assert len(support) == 80 - SPARE_SENTENCES - held_out.spoken.nunique()
    assert not set(support.spoken) & set(held_out.spoken)
    assert after["speakers"] == before["speakers"] and set(after["symbols"]) > set(before["symbols"])
    weights = load_file(project / paths.ACOUSTIC)
    assert len(weights["speaker_table.weight"]) == len(weights["contrast.gains"]) == 2
    assert weights["is_space"].sum() == 1
    assert json.loads((project / paths.CORPUS_METRICS).read_bytes())["minutes"] == minutes["minutes"]
    assert pd.read_csv(project / paths.ACOUSTIC_CURVES).step.max() == 24  # as for ten minutes
    monkeypatch.chdir(project)
    assert has_heard_synthetic_speech(load_params())


def test_a_voice_has_heard_what_its_starting_voice_has(built, tmp_path, monkeypatch):
    monkeypatch.chdir(built)
    stored, params = StoredVoice(paths.VOICE), replace(load_params(), start=str(tmp_path / "start"))
    assert stored.card.provenance[SYNTHETIC] is False
    for heard in (False, True):
        write_voice(tmp_path / "start", replace(stored.card, provenance={SYNTHETIC: heard}), stored.parts())
        assert has_heard_synthetic_speech(params) is heard


def test_only_english_that_lacks_the_starter_corpus_is_supported():
    own = replace(DEFAULTS, corpus=replace(DEFAULTS.corpus, sources=["mine"]))
    spanish = replace(own, text=replace(own.text, language="es"))
    assert [minutes_wanted(each) for each in (own, spanish, DEFAULTS, replace(own, preset="tiny"))] == [30, 0, 0, 0]


def test_a_corpus_is_as_long_as_its_readable_files(tmp_path):
    files = sorted((make_corpus(tmp_path, clips=3) / "wavs").iterdir())
    files[0].write_text("not audio")
    minutes = sum(map(len, SENTENCES[1:3])) / 20 / 60
    assert [last_less_than(map(str, files), minutes * share) for share in (0, 0.99, 1.01)] == [False, False, True]


@pytest.mark.parametrize(("hours", "steps"), [(0.01, 408), (0.25, 500), (1, 1000), (24, 4899), (500, 4899)])
def test_steps_follow_the_hours_between_their_limits(hours, steps):
    config = replace(DEFAULTS.chosen.acoustic.training, steps=1000, growth=0.5)
    assert config.sized_for(hours).steps == steps
    assert replace(config, growth=0).sized_for(hours).steps == 1000

from collections import Counter

import pandas as pd
from builders import ROOT, SENTENCES
from hypothesis import given
from hypothesis import strategies as st

from edentts.stages.corpus.sources import STARTER_SENTENCES
from edentts.stages.corpus.splits import assign_splits, sentence_hash
from edentts.stages.energy import with_both_held_out
from edentts.stages.params import HeldOut


def test_case_and_punctuation_do_not_move_a_sentence():
    assert sentence_hash("It’s  HERE!") == sentence_hash("it's here.") != sentence_hash("It is here.")


@given(st.integers(8, 60), st.integers(0, 150))
def test_new_sentences_never_move_a_held_out_one(first, more):
    hashes = [sentence_hash(sentence) for sentence in SENTENCES]
    before, pinned = assign_splits(set(hashes[:first]), 0.035, 0.015, {})
    after, _ = assign_splits(set(hashes[: first + more]), 0.035, 0.015, pinned)
    assert set(before.values()) == {"train", "validation", "test"}
    assert before.items() <= after.items()


def test_starter_sentences_are_distinct_and_no_measuring_sentences():
    starter = [sentence_hash(line) for line in STARTER_SENTENCES.read_text().splitlines()]
    measuring = [line for file in ROOT.parent.glob("shared/text/*.txt") for line in file.read_text().splitlines()]
    assert len(set(starter) - set(map(sentence_hash, measuring))) == len(starter) == 1100


def test_fixed_counts_are_taken_once_and_only_from_a_large_corpus():
    hashes, counts = [sentence_hash(f"sentence {number}") for number in range(14_000)], HeldOut(500, 100)
    before, pinned = assign_splits(set(hashes[:13_100]), 0.035, 0.015, {}, counts)
    assert Counter(before.values()) == {"test": 500, "validation": 100, "train": 12_500}
    after, _ = assign_splits(set(hashes), 0.035, 0.015, pinned, counts)
    assert before.items() <= after.items() and Counter(after.values())["train"] == 13_400
    assert Counter(assign_splits(set(hashes[:1000]), 0.035, 0.015, {}, counts)[0].values())["train"] > 900


def test_a_held_out_set_that_lost_its_clips_borrows_every_reading_of_one_sentence():
    clips = pd.DataFrame({"spoken": list("abbc"), "split": ["test", "train", "train", "train"]})
    assert list(with_both_held_out(clips).split) == ["test", "validation", "validation", "train"]

import pytest
from builders import ROOT, SENTENCES
from hypothesis import given
from hypothesis import strategies as st

from edentts.model.errors import InputError
from edentts.stages.corpus.layouts import read_corpus
from edentts.stages.corpus.sources import STARTER_SENTENCES
from edentts.stages.corpus.splits import assign_splits, sentence_hash


def read(folder, listing, name="metadata.csv", audio="wavs"):
    for file in (folder / audio / "a.wav", folder / audio / "b.FLAC", folder / name):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    (folder / name).write_bytes(listing if isinstance(listing, bytes) else listing.encode())
    corpus = read_corpus(folder)
    return [(file.name, row.speaker, row.text) for file, row in corpus.clips.items()], list(map(str, corpus.problems))


@pytest.mark.parametrize(
    "listing",
    [
        'a|"One\nb|Two\n',
        '\ufeffa|"One\r\n\r\n|\r\nb|Two',
        ' wavs/a.wav | "One \nB.flac|Two|\n',
        'a|"1|"One\nb|2|Two\n',
        'id|text\nwavs\\a|"One\nb|Two\n',
    ],
)
def test_pipe_files_as_people_save_them(tmp_path, listing):
    assert read(tmp_path / "me", listing) == ([("a.wav", "me", '"One'), ("b.FLAC", "me", "Two")], [])


def test_a_middle_column_of_speakers_is_not_taken_for_text(tmp_path):
    assert read(tmp_path, "a|alto|One\nb|alto|Two\n")[0] == [("a.wav", "alto", "One"), ("b.FLAC", "alto", "Two")]


@pytest.mark.parametrize("line", ["b|A line of text|alto", "b|A stray | pipe in it"])
def test_a_third_column_that_is_not_the_text_is_not_spoken(tmp_path, line):
    clips, problems = read(tmp_path, f"a|One\n{line}\n")
    assert len(clips) == 1 and ":2: the third column" in problems[0]


def test_arctic(tmp_path):
    clips, problems = read(tmp_path / "cmu_us_abc_arctic", '( a "Say \\"so\\"." )\nb Two\n', "etc/txt.done.data", "wav")
    assert clips == [("a.wav", "abc", 'Say "so".')]
    assert "txt.done.data:2:" in problems[0]


def test_bad_lines_are_named(tmp_path):
    clips, problems = read(tmp_path, "a|One\nabsent|Two\nb,Three\na|Four\n")
    assert len(clips) == 1
    expected = [":2: no audio file; tried wavs/absent.*", ":3: write the line as id|text", ":4: a is already on line 1"]
    assert all(text in problem for text, problem in zip(expected, problems, strict=True))


def test_an_unreadable_listing_is_refused_with_the_remedy(tmp_path):
    with pytest.raises(InputError, match="neither metadata"):
        read_corpus(tmp_path)
    with pytest.raises(InputError, match=r"metadata.csv:2: this is not UTF-8"):
        read(tmp_path, "a|One\nb|Café\n".encode("cp1252"))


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

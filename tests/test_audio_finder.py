import unicodedata

import pytest
from layout_builders import clips, json_lines, make, read, said

from edentts.model.errors import InputError
from edentts.stages.corpus.sources import corpus_folder, names_from, read_source

pytestmark = pytest.mark.usefixtures("workplace")


def test_names_as_file_systems_and_spreadsheets_change_them():
    composed, decomposed = (unicodedata.normalize(form, "Été à 2") for form in ("NFC", "NFD"))
    audio = [f"Wavs/{decomposed}.WAV", "Wavs/007.aiff", "Wavs/v1.2.opus", "Wavs/x.mp3", "Wavs/x.wav"]
    corpus = read(f"{composed}|One\n7|Two\nv1.2|Three\nx|Four", "METADATA.CSV", audio)
    assert [file.name for file in corpus.clips] == [f"{decomposed}.WAV", "007.aiff", "v1.2.opus", "x.wav"]


def test_audio_in_any_folder_is_found_by_name_and_speaker():
    corpus = read(
        "1|ann|One\n1|bo|Two\n2|ann|Three\n2|bo|Four", audio=[f"takes/{s}/{n}.wav" for s in ("ann", "bo") for n in "12"]
    )
    assert [text for *_, text in clips(corpus)] == ["One", "Three", "Two", "Four"]


def test_audio_outside_the_folder_is_read_only_for_a_listing_named_as_the_source():
    audio = make(["x.wav"], "elsewhere").resolve() / "x.wav"
    corpus = read(json_lines({"audio_filepath": str(audio), "text": "One"}), "metadata.jsonl")
    assert not corpus.clips and "name this listing as the source" in said(corpus.problems)
    folder = corpus_folder("me/metadata.jsonl", 0)
    [name] = names_from(folder, read_source("me/metadata.jsonl", 0).rows)
    assert (folder / name).samefile(audio)


def test_a_wrong_layout_is_told_with_the_paths_tried():
    with pytest.raises(InputError, match=r"(?s)no transcribed audio.*list\.csv:2: no audio file; tried wavs/c\.\*"):
        read("file,text\nc,One", "list.csv")


def test_other_folders_are_searched_when_most_clips_are_missing():
    corpus = read("takes/a|One.\nb|Two.\nc|Three.\n", audio=[f"takes/{name}.wav" for name in "abc"])
    assert len(corpus.rows) == 3

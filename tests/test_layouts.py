import csv
import io
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from layout_builders import BOTH, ONE, TWO, clips, json_lines, make, read, said

from edentts.model.errors import InputError
from edentts.stages.corpus import listings, tree
from edentts.stages.corpus.layouts import read_corpus

pytestmark = pytest.mark.usefixtures("workplace")


@pytest.mark.parametrize("name", ["metadata.csv", "My list.TXT"])
@pytest.mark.parametrize(
    "listing",
    [
        f"a|{ONE}\nb|{TWO}\n",
        f"\ufeffa|{ONE}\r\n\r\n|\r\nb|{TWO}",
        f"My recordings\n wavs/a.wav | {ONE} \rB.flac|{TWO}|\n",
        f'a|He said "1, 2|{ONE}\nb|{TWO}|{TWO}\n',
        f"id|text\nwavs\\a|{ONE}\nb.wav|{TWO}\n",
        f"C:\\Users\\x\\wavs\\a.wav|{ONE}\nDUMMY1/b.wav|{TWO}\n",
        f"```\n# checked\na|{ONE}\nb|{TWO}\n```",
        f'file,What is said\na,"He said ""one, two"\nb,{TWO}\n',
        f"a\t{ONE}\nb\t{TWO}\n",
        f'file_name,transcription\nwavs/a.wav,"He said ""one, two"\nwavs/b.FLAC,{TWO}\n',
        f'sep=;\nTakes, text;;\n;;\nNo.;Transcript (English);Audio File\n1;"He said ""one,\ntwo";a\n;;\n2;"{TWO}";b\n',
        f"SENTENCE\tWhere\tnote\n{ONE}\ta.wav\tok\nSENTENCE\tWhere\tnote\n{TWO}\tb\n",
        f',id,text,normalized_text\n0, "a", "1 2", "He said ""one, two" \n1,b,{TWO},\n',
        json_lines({"file_name": "wavs/a.wav", "text": ONE}, {"Sentence": TWO, "audio": {"path": "b.flac"}}),
        json.dumps([{"path": "a", "text": ONE}, {"path": "b", "text": TWO}], indent=2),
    ],
)
def test_listings_as_people_save_them(listing, name):
    corpus = read(listing, name)
    assert (clips(corpus), corpus.problems, corpus.notes) == (BOTH, [], [])
    assert read_corpus(Path("me", name)).clips == corpus.clips


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('xé ,;|"\n', max_size=12).map("{}z".format), min_size=2, max_size=2),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.permutations(range(3)),
)
def test_what_a_csv_writer_wrote_is_read_back(texts, separator, quoting, order):
    rows = [("File", "Text", "Speaker"), ("a", texts[0], "x"), ("b", texts[1], "y")]
    csv.writer(table := io.StringIO(), delimiter=separator, quoting=quoting).writerows(
        [row[at] for at in order] for row in rows
    )
    found = [(speaker, text) for _, speaker, text in clips(read(table.getvalue()))]
    assert found == [(speaker, " ".join(text.split())) for _, text, speaker in rows[1:]]


PIECES = [*'ab|,;\t\n\n"{}[]:/\\ (', "..", "file", "text", "offset", "sep=", '{"path":"\\ud800","text":"x"}', "a|One\n"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_listing_gives_clips_or_a_message(listing):
    with suppress(InputError):
        corpus = read(listing)
        assert corpus.clips or said(corpus.problems).encode()
        assert all(file.is_file() and row.text for file, row in corpus.clips.items())


@pytest.mark.parametrize("separator", "|\t,")
def test_an_unclosed_quote_swallows_no_line(separator):
    corpus = read('file|text\na|"One\nb|Two"\n'.replace("|", separator))
    assert [(row.line, row.text) for row in corpus.clips.values()] == [(2, '"One'), (3, 'Two"')]


@pytest.mark.parametrize(
    ("listing", "form", "speakers", "texts"),
    [
        ("a|Dr. No is 5|Doctor No is five\nb|Go on|Go on", "id|written|spoken", "me me", "Doctor No is five/Go on"),
        ("a|1|one\nb|1|one", "id|written|spoken", "me me", "one/one"),
        ("a|Ann Lee|One\nb|ann lee|Two", "id|speaker|text", "Ann Lee Ann Lee", "One/Two"),
        ("a|0|Good day\nb|1|Go on", "id|speaker|text", "0 1", "Good day/Go on"),
        ("a|Good day|alto\nb|Go on|alto", "id|text|speaker", "alto alto", "Good day/Go on"),
    ],
)
def test_a_third_column_is_told_apart_and_reported(listing, form, speakers, texts):
    corpus = read(listing)
    assert form in corpus.layout
    assert " ".join(row.speaker for row in corpus.clips.values()) == speakers
    assert "/".join(row.text for row in corpus.clips.values()) == texts


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        ("a|Good day|Bonjour à tous\nb|Go on|Allez", r":1: cannot tell.*id\|speaker\|text or id\|written\|spoken"),
        ("a|alto|en|One\nb|alto|en|Two", ":1: cannot tell"),
        ("a,Hello, you\nb,Hello, me", ":1: cannot tell"),
        ("file,left,right\na,One,Two", ":1: cannot tell which of 'file', 'left', 'right' has the text"),
        ("path\tup_votes\na\t2", ":1: cannot tell which of 'path', 'up_votes' has the text"),
        ("file,text,Text\na,One,Two", ":1: two columns"),
        ("a|One\nb|Café\n".encode("cp1252"), ":2: this is not UTF-8"),
        ("a|One\n".encode("utf-16-le"), "this is not UTF-8"),
        ("\n\n", "it is empty"),
        ("file,text\n", "it is empty"),
        pytest.param("a|One\nb|" + "o" * 100_000, ":2: this line has over 100,000", id="long line"),
    ],
)
def test_a_listing_that_could_be_misread_is_refused_with_the_cause(listing, message):
    with pytest.raises(InputError, match=f"metadata.csv.*{message}"):
        read(listing)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("absent|Two", "no audio file; tried wavs/absent.*, wav/absent.*, audio/absent.*, clips/absent.*, absent.*"),
        ("old|Two", "no audio file"),
        ("|Two", "it names no audio file"),
        ("b|\x1b[32mTwo", "its name or its transcript has control codes"),
        ("b,Two", "write the line as id|text"),
        ("a|Two", "a.wav is already on line 1"),
        ("b|A line of text|alto", "the third column"),
        ("b|A stray | pipe in it", "the third column"),
        ("memo|Two", "memo.m4a is in a format that cannot be read"),
        ("TWIN|Two", "TWIN could be"),
        pytest.param("b|" + "o" * 5001, "its transcript has over 5000", id="long text"),
    ],
)
def test_a_bad_line_is_set_aside_by_name(line, cause):
    audio = ["wavs/a.wav", "wavs/b.wav", "wavs/memo.m4a", "wavs/twin.wav", "wavs/Twin.flac", "rejected/old.wav"]
    corpus = read(f"a|One\n{line}\n", audio=audio)
    assert len(corpus.clips) == len(corpus.problems) == 1
    assert said(corpus.problems).startswith(f"me/metadata.csv:2: {cause}")


def test_an_unquoted_comma_cuts_no_transcript_short():
    corpus = read("file,text\na,One\nb,Two, three\n")
    assert len(corpus.clips) == 1 and ":3: it has more cells" in said(corpus.problems)


def test_hugging_face_splits_are_one_speaker():
    make({"train/metadata.csv": "file_name,transcription\n1.wav,One", "train/1.wav": "", "test/audio/1.wav": ""})
    corpus = read(json_lines({"file_name": "audio/1.wav", "transcription": 2}), "test/metadata.jsonl", [])
    assert clips(corpus) == [("test/audio/1.wav", "me", "2"), ("train/1.wav", "me", "One")]


def test_common_voice():
    header = "client_id\tpath\tsentence_id\tsentence\tsentence_domain\tup_votes\n"
    rows = [f'{str(n) * 128}\tcv_{n}.mp3\tf{n}\t"Well," said {n}\t\t2\n' for n in range(7)]
    make({"en/train.tsv": header + rows[0], "en/invalidated.tsv": header + rows[6]})
    corpus = read(header + "".join(rows[:6]), "en/validated.tsv", [f"en/clips/cv_{n}.mp3" for n in range(7)])
    assert clips(corpus) == [(f"en/clips/cv_{n}.mp3", str(n) * 12, f'"Well," said {n}') for n in range(6)]
    assert "6 of 6 speakers have under 10 clips" in said(corpus.notes) and not corpus.problems


def test_arctic():
    files = {"etc/txt.done.data": '( a "Say \\"so\\"." )\nb Two\n', "wav/a.wav": "", "lab/a.lab": "#\n0.1 125 pau"}
    folder = make(files, "cmu_us_abc_arctic")
    for corpus in (read_corpus(folder), read_corpus(folder / "etc/txt.done.data")):
        assert clips(corpus) == [("wav/a.wav", "abc", 'Say "so".')]
        assert "txt.done.data:2:" in said(corpus.problems)


def test_a_text_file_beside_each_clip():
    make(["ann/1.wav", "ann/mute.wav", "bo/kitchen/Un é.WAV", "bo/2.wav", "bo/3.wav", "bo/4.wav"], "incoming")
    texts = {"ann/1.txt": "\ufeffOne\r\nmore\r\n", "ann/lost.txt": "Lost", "bo/kitchen/un e\u0301.LAB": "Two"}
    bad = {"bo/2.txt": "", "bo/3.lab": "0 50 sil\n50 90 hh\n", "bo/4.txt": b"Caf\xe9", "README.txt": "Hello"}
    corpus = read_corpus(make(texts | bad, "incoming"))
    assert clips(corpus) == [("ann/1.wav", "ann", "One more"), ("bo/kitchen/Un é.WAV", "bo", "Two")]
    assert next(iter(corpus.clips.values())).listing == Path("incoming/ann/1.txt")
    assert [Path(problem.file).name for problem in corpus.problems] == ["2.txt", "3.lab", "4.txt"]
    assert [note.file for note in corpus.notes] == ["incoming/ann/mute.wav", "incoming/ann/lost.txt"]


def test_a_line_taken_out_of_the_listing_stays_out():
    make({"wavs/b.txt": "Two"})
    corpus = read("a|One")
    assert (len(corpus.clips), corpus.problems, [note.file for note in corpus.notes]) == (1, [], ["me/wavs/b.FLAC"])


@pytest.mark.parametrize(
    "audio", [["wav48/p1/p1_001.wav"], [f"wav48_silence_trimmed/p1/p1_001_mic{n}.flac" for n in "12"]]
)
def test_vctk(audio):
    make({"speaker-info.txt": "ID AGE\n1 23\n", "txt/p2/p2_001.txt": "Lost"})
    corpus = read("One.\n", "txt/p1/p1_001.txt", audio)
    assert clips(corpus) == [(audio[0], "p1", "One.")]
    assert [note.file for note in corpus.notes] == ["me/txt/p2/p2_001.txt"]


@pytest.mark.parametrize("has_text_files", [True, False])
def test_libritts(has_text_files):
    clip, chapter = "84_12_000007_000001", "dev-clean/84/12"
    written, spoken = "Mr. Fox is in.", "mister Fox is in."
    tables = {
        "84_12.trans.tsv": f"{clip}\t{written}\t{spoken}\n",
        "84_12.book.tsv": f"{clip}\t{written}\t{spoken}\t9\n",
    }
    texts = {f"{clip}.original.txt": written, f"{clip}.normalized.txt": spoken}
    make(tables | (texts if has_text_files else {}), f"me/{chapter}")
    corpus = read(";ID |SEX| SUBSET\n84 | F | dev-clean\n", "SPEAKERS.txt", [f"{chapter}/{clip}.wav"])
    assert [(row.speaker, row.written, row.text) for row in corpus.clips.values()] == [("84", written, spoken)]
    assert (corpus.layout, corpus.problems, corpus.notes) == ("LibriTTS", [], [])


def test_nemo_rows_that_are_parts_of_a_file_are_set_aside():
    times = [
        {"duration": 3.01},
        {"offset": 0, "duration": 3},
        {"offset": 60, "duration": 3},  # cut out already
        {"offset": 0.0, "duration": 1},
        {"offset": 1.5, "duration": 1.5},
        {"duration": 1},
        {"offset": 1},
    ]
    make([f"wavs/{n}.wav" for n in range(7)])
    rows = []
    for n, span in enumerate(times):
        soundfile.write(f"me/wavs/{n}.wav", np.zeros(3000), 1000)
        rows.append(
            {"audio_filepath": f"/far/away/wavs/{n}.wav", "text": "1", "normalized_text": "one", "speaker": 0} | span
        )
    make({"manifests/val.json": json_lines(rows[0])})
    corpus = read(json_lines(*rows) + "{cut\n", "manifests/train.json", [])
    assert clips(corpus) == [(f"wavs/{n}.wav", "0", "one") for n in range(3)]
    assert [problem.line for problem in corpus.problems] == [4, 5, 6, 7, 8]
    assert said(corpus.problems).count("only a part of") == 4


def test_several_corpora_under_one_folder_keep_their_speakers_apart():
    for name in ("first", "second"):
        make({"metadata.csv": "a|0|One\nb|0|Two", "wavs/a.wav": "", "wavs/b.wav": ""}, f"me/{name}")
    corpus = read("Three", "third/wavs/a.txt", ["third/wavs/a.wav"])
    assert [speaker for _, speaker, _ in clips(corpus)] == ["0", "0", "0-2", "0-2", "third"]


def test_other_tables_are_not_taken_for_transcripts():
    make({"emotions.csv": "file,emotion\na,calm\nb,sad", "lengths.txt": "a|1.5\nb|2.5"})
    assert clips(read(f"a|{ONE}\nb|{TWO}", "script.csv")) == BOTH
    with pytest.raises(InputError, match=r"script\.csv:1: .*a\.wav is also in me/old\.csv:1"):
        read("a|An older text", "old.csv")


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="over 16 deep"):
        read_corpus(make(["d/" * 17 + "a.wav"], "deep"))
    monkeypatch.setattr(listings, "MAX_LISTING_BYTES", 4)
    with pytest.raises(InputError, match="keep fewer lines"):
        read("a|One")
    monkeypatch.setattr(tree, "MAX_FILES", 3)
    with pytest.raises(InputError, match="over 3 files"):
        read("a|One")


def test_an_empty_speaker_cell_never_makes_a_speaker():
    audio = [f"wavs/{name}.wav" for name in "abc"]
    assert {row.speaker for row in read("file,speaker,text\na,Ann,One.\nb,,Two.\n", audio=audio).rows.values()} == {
        "Ann"
    }
    corpus = read("file,speaker,text\na,Ann,One.\nb,,Two.\nc,Bo,Three.\n", audio=audio)
    assert len(corpus.rows) == 2 and "metadata.csv:3: it names no speaker" in said(corpus.problems)

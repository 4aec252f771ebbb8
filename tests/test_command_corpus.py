import shutil

import pandas as pd
import pytest
from builders import edit
from command_builders import make_commands

from edentts.model.errors import InputError
from edentts.stages.commands.layout import commands_digest, read_layout
from edentts.stages.commands.splits import assign_splits, speaker_of


def split(folder, notes=None):
    layout = read_layout(folder)
    clips = pd.DataFrame(layout.clips.items(), columns=["file", "word"]).assign(recording=lambda table: table.file)
    clips["speaker"] = list(map(speaker_of, clips.file, clips.word))
    return clips.assign(split=assign_splits(clips, layout, (notes if notes is not None else []).append))


def speakers(clips):
    return clips.groupby("split").speaker.agg(set).to_dict()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeffMy test clips\r\n\r\n" + text.replace("\n", " \r\n").replace("/", "\\").upper(),
        lambda text: "".join(f'"./data/{line}",\n' for line in text.replace(".wav", ".opus").split()) + "bed/x.wav",
    ],
)
def test_lists_decide_however_they_are_saved(tmp_path, saved):
    listing = make_commands(tmp_path / "train" / "audio") / "testing_list.txt"
    (tmp_path / "train" / listing.name).write_bytes(saved(listing.read_text()).encode())
    listing.unlink()
    shutil.copytree(listing.with_name("up"), listing.with_name("_background_noise_"))
    clips = split(tmp_path)
    assert set(clips.word) == {"up", "down", "go on"}
    assert (speakers(clips)["test"], speakers(clips)["validation"]) == ({"s3", "s7"}, {"s5"})


def test_a_mistyped_line_of_a_list_is_named(tmp_path):
    edit(make_commands(tmp_path) / "testing_list.txt", "down/", "dwn/")
    split(tmp_path, notes := [])
    assert notes == [f"{tmp_path}/testing_list.txt:3: this line names no clip, and is skipped (2 such in all)"]


@pytest.mark.parametrize("count", [3, 30])
def test_without_lists_no_speaker_is_in_two_splits(tmp_path, count):
    found = speakers(split(make_commands(tmp_path, count, lists=False)))
    assert len(found) == 3
    assert sum(map(len, found.values())) == count


def test_one_speaker_is_split_by_clip_with_a_note(tmp_path):
    for number, file in enumerate(sorted(make_commands(tmp_path, lists=False).glob("*/*.wav"))):
        file.rename(file.with_name(f"Recording ({number}).wav"))
    assert split(tmp_path, notes := []).split.nunique() == 3
    assert "too few speakers" in notes[0]


@pytest.mark.parametrize(
    ("name", "word", "speaker"),
    [("0a7c_nohash_2", "go", "0a7c"), ("7_jackson_32", "7", "jackson"), ("Ann-yes-1", "yes", "ann"), ("01", "no", "")],
)
def test_speakers_come_from_file_names(name, word, speaker):
    assert speaker_of(f"{word}/{name}.wav", word) == speaker


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda root: (root / "validation_list.txt").write_text("\nup/s3_nohash_0.wav"), r"list.txt:2: .* both"),
        (lambda root: (root / "testing_list.txt").write_text("s3"), "names none of the clips"),
        (lambda root: make_commands(root / "more"), "have folders of clips; name one"),
        (lambda root: [shutil.rmtree(root / word) for word in ("up", "down")], "no two folders"),
        (lambda root: (root / "up").rename(root / ("up" * 30)), "rename it"),
    ],
)
def test_faults_are_named(tmp_path, spoil, message):
    spoil(make_commands(tmp_path))
    with pytest.raises(InputError, match=message):
        split(tmp_path)


def test_a_clip_that_moves_to_another_word_changes_the_corpus(workplace):
    folder = make_commands(workplace / "words")
    before = commands_digest("words")
    assert commands_digest("words") == before
    (folder / "up" / "s0_nohash_0.wav").rename(folder / "go_on" / "z.wav")
    assert commands_digest("words") != before

"""The held-out sentences that every system reads, and other systems' audio of them."""

from pathlib import Path

from edentts.model.audio.waveform import FORMATS
from edentts.model.errors import require
from edentts.model.files import replacing
from edentts.stages import paths
from edentts.stages.corpus.splits import sentence_hash
from edentts.stages.listening.study import SENTENCE_LIST, Sentence
from edentts.stages.tables import Split, read_table


def held_out(split: Split, speakers: list[str]) -> list[Sentence]:
    """Each sentence once. Speakers take turns, so that the first few cover them all."""
    require(paths.EXAMPLES.exists(), f"{paths.EXAMPLES} is missing; build the project with `dvc repro`")
    # As written, since the spoken form holds this project's lexicon, which other systems cannot read.
    clips = read_table(paths.MANIFEST)
    clips = clips[clips.recording.isin(read_table(paths.EXAMPLES).recording)]
    clips = clips[(clips.split == split) & clips.speaker.isin(speakers)]
    unread: dict[str, list[Sentence]] = {speaker: [] for speaker in speakers}
    for clip in clips.itertuples():
        text = " ".join(clip.text.split())
        unread[clip.speaker].append(Sentence(sentence_hash(text)[:8], text, clip.speaker, clip.recording))
    chosen: dict[str, Sentence] = {}
    while any(unread.values()):
        for queue in unread.values():
            while queue and queue[0].name in chosen:
                queue.pop(0)
            if queue:
                chosen[queue[0].name] = queue[0]
    return list(chosen.values())


def write_list(sentences: list[Sentence]) -> None:
    with replacing(SENTENCE_LIST) as scratch:
        scratch.write_text("".join(f"{each.name}.wav|{each.text}\n" for each in sentences), encoding="utf-8")


def audio_files(folder: Path, sentences: list[Sentence]) -> list[Path]:
    audio = [file for file in sorted(folder.glob("*")) if file.suffix.lower() in FORMATS]
    found = [[file for file in audio if file.stem.lower() == each.name] for each in sentences]
    missing = [f"{each.name}.wav" for each, files in zip(sentences, found, strict=True) if not files]
    require(
        not missing,
        f"{folder} lacks {len(missing)} of the {len(sentences)} sentences, such as {', '.join(missing[:3])}; "
        f"{SENTENCE_LIST} gives each file's name and text: render them into that folder and run this again",
    )
    for files in found:
        require(len(files) == 1, f"{' and '.join(map(str, files))} are the same sentence; keep one")
    return [files[0] for files in found]

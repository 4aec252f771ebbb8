"""A text file for each clip: beside it, as in LibriTTS, or in a folder of texts, as in VCTK."""

import re
from typing import NamedTuple

from edentts.stages.corpus.contents import MAX_TEXT, Corpus, Row
from edentts.stages.corpus.listings import read_text
from edentts.stages.corpus.problem import ListingError
from edentts.stages.corpus.speakers import AUDIO_FOLDER, LIBRITTS_ID, Speakers, home_of, speaker_of
from edentts.stages.corpus.tree import AUDIO_RANKS, Folder, Tree, fold, name_of, parent_of, parts_of, stem_of, suffix_of

TEXT_FOLDERS = ("txt", "text", "texts", "transcripts")
ENDINGS = (".normalized.txt", ".txt", ".lab", ".original.txt")
TIMED_LABELS = re.compile(r"^[ \t]*[\d.]+[ \t]+[\d.]+[ \t]+\S.*\n[ \t]*[\d.]+[ \t]+[\d.]+[ \t]", re.MULTILINE)


class Pair(NamedTuple):
    audio: str
    texts: list[str]  # the one to speak comes first


def _text_folders(tree: Tree, folder: Folder) -> list[Folder]:
    parts = parts_of(folder.path, tree.root)
    mirrors = (
        tree.descend(tree.root, *parts[:at], name, *parts[at + 1 :])
        for at, part in enumerate(parts)
        if AUDIO_FOLDER.fullmatch(part)
        for name in TEXT_FOLDERS
    )
    return [folder, *filter(None, mirrors)]


def find_pairs(tree: Tree, folder: Folder) -> list[Pair]:
    places = [
        (place, set(place.texts), {fold(name): name for name in place.texts}) for place in _text_folders(tree, folder)
    ]
    pairs = []
    for name in sorted(folder.audio, key=lambda name: AUDIO_RANKS[suffix_of(name)]):
        stem = stem_of(name)
        stems = (stem, name, stem[:-5]) if stem.endswith(("_mic1", "_mic2")) else (stem, name)
        texts = [
            place.file(each + ending if each + ending in exact else folded[key + ending])
            for place, exact, folded in places
            for each, key in zip(stems, map(fold, stems), strict=True)
            for ending in ENDINGS
            if key + ending in folded
        ]
        if texts:
            pairs.append(Pair(folder.file(name), texts))
    return pairs


def _transcript(file: str) -> str:
    text = read_text(file, 4 * MAX_TEXT, f"it has over {MAX_TEXT} characters; cut the clip into sentences")
    if TIMED_LABELS.search(text):
        raise ListingError(file, None, "these are timed labels; write the plain transcript in a .txt file")
    return text


def read_pairs(corpus: Corpus, pairs: list[Pair], root: str, speakers: Speakers) -> None:
    """The pairs of one folder."""
    folder = parent_of(pairs[0].audio)
    speaker, used, layouts = speaker_of(home_of(folder, root), root), set(), set()
    for audio, texts in pairs:
        if texts[0] in used:  # another format or microphone
            if "_mic2." in audio:
                corpus.named.add(audio)
                layouts.add("mic2 left out where there is mic1")
            continue
        used.add(texts[0])
        try:
            text = _transcript(texts[0])
            written = _transcript(texts[-1]) if texts[-1].endswith(".original.txt") else text
        except ListingError as error:
            corpus.named.add(audio)
            corpus.problems.append(error.problem)
            continue
        reader = LIBRITTS_ID.match(name_of(audio))
        corpus.add(audio, Row(texts[0], None, speakers.name(root, reader[1] if reader else speaker), written, text))
        where = (
            "beside each clip" if parent_of(texts[0]) == folder else "for each clip in a folder of texts, as in VCTK"
        )
        layouts.add("LibriTTS" if reader else f"a text file {where}")
    corpus.layouts += sorted(layouts)

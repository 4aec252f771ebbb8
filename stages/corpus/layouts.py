"""Finds out how a corpus is laid out, and reads it."""

import os
from pathlib import Path

from edentts.model.errors import InputError
from edentts.stages.corpus.columns import Entry, Listing
from edentts.stages.corpus.contents import Corpus, Row
from edentts.stages.corpus.finder import AudioFinder
from edentts.stages.corpus.listings import ARCTIC_LISTING, read_listing
from edentts.stages.corpus.notes import crowd, lone_audio, lone_texts
from edentts.stages.corpus.positions import are_sentences
from edentts.stages.corpus.problem import ListingError, Problem
from edentts.stages.corpus.sidecars import find_pairs, read_pairs
from edentts.stages.corpus.spans import span_fault
from edentts.stages.corpus.speakers import LIBRITTS_ID, LISTING_FOLDER, Speakers, speaker_of
from edentts.stages.corpus.tree import Tree, fold, name_of, parent_of, suffix_of

__all__ = ["PIPE_LISTING", "Corpus", "Problem", "Row", "corpus_files", "read_corpus"]

PIPE_LISTING = "metadata.csv"
# These are listings whatever they hold, and their folder's other files are not.
LISTINGS = (PIPE_LISTING, "metadata.tsv", "metadata.jsonl", "validated.tsv", ARCTIC_LISTING)
NOT_LISTINGS = ("invalidated.tsv", "other.tsv", "reported.tsv", ".book.tsv", ".lab")  # Common Voice's and LibriTTS's


class _Reader:
    def __init__(self, root: str, opens_audio: bool = True) -> None:
        self.tree, self.corpus, self.speakers = Tree(root), Corpus(), Speakers()
        self.opens_audio = opens_audio

    def take(self, file: str, listing: Listing, finder: AudioFinder) -> None:
        if not listing.entries:
            raise ListingError(file, None, "it is empty; give it a line for each clip")
        corpus, default = self.corpus, speaker_of(finder.home, self.tree.root)
        is_libritts = file.endswith(".trans.tsv")
        corpus.layouts.append("LibriTTS" if is_libritts else f"{name_of(file)}: {listing.layout}")
        named = {
            fold(each.speaker): each.speaker for each in listing.entries if isinstance(each, Entry) and each.speaker
        }
        default = next(iter(named.values()), default)
        for entry in listing.entries:
            if not isinstance(entry, Entry):
                corpus.problems.append(Problem(file, *entry))
            elif not entry.speaker and len(named) > 1:
                corpus.problems.append(
                    Problem(file, entry.line, "it names no speaker, and there are several; name one")
                )
            elif len(files := finder.find(entry.clip, entry.speaker)) == 1:
                if is_libritts and (reader := LIBRITTS_ID.match(entry.clip)):
                    speaker = self.speakers.name(self.tree.root, reader[1])
                else:
                    speaker = self.speakers.name(finder.home, entry.speaker or default)
                fault = span_fault(files[0], *entry.span) if entry.span and self.opens_audio else ""
                corpus.add(files[0], Row(file, entry.line, speaker, entry.written, entry.text), fault)
            else:
                cause = f"{entry.clip} could be {' or '.join(files[:2])}; write which" if files else ""
                corpus.problems.append(Problem(file, entry.line, cause or finder.why_not(entry.clip)))

    def take_if_listing(self, file: str, finder: AudioFinder, spare: set[str]) -> Problem | None:
        """A file of any name is a listing if it gives words to `spare` audio. Says why a likely one was not taken."""
        try:
            listing = read_listing(file, finder)
        except ListingError as error:
            return error.problem
        entries = [entry for entry in listing.entries if isinstance(entry, Entry)]
        if not entries:
            return None
        if not listing.names_text and not are_sentences(entry.text for entry in entries):
            return Problem(file, None, "its text is not sentences; if it is a listing, head its columns `file`, `text`")
        if any(not spare.isdisjoint(finder.matches(entry.clip)) for entry in entries):
            self.take(file, listing, finder)
        elif suffix_of(file) != "txt" and not any(finder.matches(entry.clip) for entry in entries):
            return Problem(file, entries[0].line, finder.why_not(entries[0].clip))
        return None

    def read_folder(self) -> None:
        corpus, tree = self.corpus, self.tree
        folders, unlisted = tree.walk(tree.root), []
        for folder in folders:
            names = [name for name in folder.texts if name.lower() in LISTINGS]
            for file in map(folder.file, names):
                finder = AudioFinder(tree, folder.path, trusted=False)
                self.take(file, read_listing(file, finder), finder)
            unlisted += [] if names else [folder]
        # A line that was taken out of a listing stays out, even if a text file lies beside its clip.
        listed = set(map(parent_of, corpus.named))
        pairs = {folder.path: find_pairs(tree, folder) for folder in folders if folder.path not in listed}
        spare = {folder.file(name) for folder in folders if folder.path in pairs for name in folder.audio}
        spare -= {pair.audio for found in pairs.values() for pair in found}
        paired = {text for found in pairs.values() for pair in found for text in pair.texts}
        doubts: list[Problem | None] = []
        for folder in unlisted if spare or not (corpus.layouts or paired) else []:
            finder = AudioFinder(tree, folder.path, trusted=False)
            files = [file for file in map(folder.file, folder.texts) if file not in paired]
            doubts += [self.take_if_listing(file, finder, spare) for file in files if not file.endswith(NOT_LISTINGS)]
        listed = set(map(parent_of, corpus.named))
        for path, found in pairs.items():
            if found and path not in listed:
                read_pairs(corpus, found, tree.root, self.speakers)
        causes = [doubt for doubt in doubts if doubt]
        if not (corpus.rows or corpus.problems):
            raise InputError(
                f"{tree.root} has no transcribed audio; add {PIPE_LISTING} (`id|text` lines, with audio in wavs/), a "
                "CSV with `file` and `text` columns, or a .txt file beside each clip"
                + "".join(f"\n{cause}" for cause in causes[:5])
            )
        corpus.notes += causes if spare - corpus.named else []
        corpus.notes += [*crowd(corpus, tree.root), *lone_audio(corpus, folders), *lone_texts(corpus, folders, paired)]


def _read_file(path: Path, opens_audio: bool) -> Corpus:
    """The user chose this very listing, so its audio may be anywhere."""
    root = folder = str(path.parent)
    if LISTING_FOLDER.fullmatch(name := path.parent.resolve().name):
        root = os.path.normpath(path.parent / "..") if path.parent.name == name else str(path.parent.resolve().parent)
        folder = f"{root}{os.sep}{name}"
    reader = _Reader(root, opens_audio)
    finder = AudioFinder(reader.tree, folder, trusted=True)
    reader.take(str(path), read_listing(str(path), finder), finder)
    corpus = reader.corpus
    folders = [reader.tree.folder(each) for each in sorted(set(map(parent_of, corpus.named)))]
    corpus.notes += [*crowd(corpus, str(path)), *lone_audio(corpus, folders)]
    return corpus


def read_corpus(path: Path) -> Corpus:
    """From a folder with any number of corpora in it, or from one listing."""
    if not path.is_dir():
        return _read_file(path, opens_audio=True)
    reader = _Reader(str(path))
    reader.read_folder()
    return reader.corpus


def corpus_files(path: Path) -> list[str]:
    """Every file that `read_corpus` could depend on, found with less work than reading takes."""
    if not path.is_dir():
        return [str(path), *_read_file(path, opens_audio=False).rows]
    return [folder.file(name) for folder in Tree(str(path)).walk(str(path)) for name in folder.texts + folder.audio]

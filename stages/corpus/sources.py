"""From a source (a folder, a listing, an archive, a URL or a known name) to a folder."""

import os
import re
import tarfile
import zipfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from edentts.model.errors import InputError, require
from edentts.stages import paths
from edentts.stages.corpus.archives import extract
from edentts.stages.corpus.fetch import fetch
from edentts.stages.corpus.layouts import PIPE_LISTING, Corpus, corpus_files, read_corpus
from edentts.stages.corpus.tree import TEXT_SUFFIXES, name_of, parent_of, suffix_of
from edentts.stages.corpus.urls import is_url, private_form, public_form
from edentts.stages.digests import file_digests, group_digest, sha256_of, value_digest

STARTER = "starter"
STARTER_SENTENCES = Path(__file__).with_name("starter_sentences.txt")
KNOWN_URLS = {
    "ljspeech": "https://data.keithito.com/data/speech/LJSpeech-1.1.tar.bz2"
    "#sha256=be1a30453f28eb8dd26af4101ae40cbf2c50413b1bb21936cbcdc6fae3de8aa5",
    "arctic-slt": "http://festvox.org/cmu_arctic/packed/cmu_us_slt_arctic.tar.bz2"
    "#sha256=7c173297916acf3cc7fcab2713be4c60b27312316765a90934651d367226b4ea",
}
KNOWN_NAMES = (STARTER, *KNOWN_URLS)


def _is_read_in_place(path: Path) -> bool:
    return path.is_dir() or suffix_of(path.name) in TEXT_SUFFIXES


def local_path(source: str) -> Path | None:
    if source in KNOWN_NAMES or is_url(source):
        return None
    path = Path(source).expanduser()
    require(
        bool(source) and path.exists(),
        f"no corpus at {source!r}; name a folder, a listing, an archive, an http(s) URL "
        f"or one of {', '.join(KNOWN_NAMES)}",
    )
    require(
        path.suffix.lower() not in (".xlsx", ".xls", ".ods", ".numbers"),
        f"{source} is a workbook; save its sheet as CSV in UTF-8, and name that",
    )
    require(
        _is_read_in_place(path) or tarfile.is_tarfile(path) or zipfile.is_zipfile(path),
        f"{source} is not a whole zip or tar archive; name one, the corpus's folder or its listing",
    )
    return path


def source_digest(source: str, starter_seed: int) -> str:
    """Changes when the recordings or transcripts do. It fetches nothing."""
    require(
        source == public_form(source),
        f"{paths.PARAMS}: a source has credentials in its URL; write it as {public_form(source)}, "
        f"and put the whole URL on a line of {paths.PRIVATE_URLS}",
    )
    if source == STARTER:
        return value_digest([sha256_of(STARTER_SENTENCES), starter_seed])
    if not (path := local_path(source)):
        return value_digest(KNOWN_URLS.get(source, source))
    if not _is_read_in_place(path):
        return value_digest(file_digests([path]))
    folder, files = corpus_folder(source, starter_seed), corpus_files(path)
    # The folder's name can be a speaker's.
    return value_digest([folder.resolve().name, names_from(folder, files), group_digest(source, files)])


def names_from(folder: Path, files: Iterable[str]) -> list[str]:
    """For each file, the name with which `folder / name` opens it."""
    inside = f"{folder}{os.sep}"
    way_to = cache(lambda parent: os.path.relpath(Path(parent).resolve(), folder.resolve()))
    names = (
        file[len(inside) :] if file.startswith(inside) else f"{way_to(parent_of(file))}/{name_of(file)}"
        for file in files
    )
    return [name.replace(os.sep, "/") for name in names]


def read_source(source: str, starter_seed: int) -> Corpus:
    path = local_path(source)
    return read_corpus(path if path and _is_read_in_place(path) else corpus_folder(source, starter_seed))


def corpus_folder(source: str, starter_seed: int) -> Path:
    """Fetches, unpacks or renders the source unless that is done. A folder or a listing is read where it is."""
    path = local_path(source)
    if path and _is_read_in_place(path):
        return path if path.is_dir() else path.parent
    name = path.name if path else Path(urlsplit(source).path).name
    stem = re.sub(r"(\.tar)?\.\w+$", "", name).strip(".") or "corpus"
    folder = paths.DOWNLOADS / source_digest(source, starter_seed) / stem
    if source == STARTER:
        if not (folder / PIPE_LISTING).exists():
            from edentts.stages.corpus.starter import render  # slow to import, and every `dvc repro` comes through here

            render(STARTER_SENTENCES.read_text(encoding="utf-8").splitlines(), folder, starter_seed)
    elif not folder.exists():
        if path:
            extract(path, folder, source)
        else:
            _download(KNOWN_URLS.get(source, source), folder)
    return folder


def _download(url: str, folder: Path) -> None:
    fragment = urlsplit(url).fragment
    require(
        bool(re.fullmatch("(sha256=[0-9a-fA-F]{64})?", fragment)), f"{url}: write a checksum as #sha256=64 hex digits"
    )
    archive = folder.with_name(".archive")
    if not archive.exists():
        fetch(private_form(url), archive, fragment.removeprefix("sha256=") or None)
    try:
        extract(archive, folder, url)
    except InputError:
        archive.unlink()
        raise
    archive.unlink()

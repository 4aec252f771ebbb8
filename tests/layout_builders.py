"""Corpora of empty audio files, in the current folder."""

import json
from pathlib import Path

from edentts.stages.corpus.layouts import read_corpus

ONE, TWO = 'He said "one, two', "Good day; to you."
BOTH = [("wavs/a.wav", "me", ONE), ("wavs/b.FLAC", "me", TWO)]


def make(files, folder="me"):
    """Empty files from a list, or files with content from a dict."""
    for name, content in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
        (file := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def read(listing, name="metadata.csv", audio=("wavs/a.wav", "wavs/b.FLAC")):
    return read_corpus(make(dict.fromkeys(audio, "") | {name: listing}))


def clips(corpus):
    return sorted((file.as_posix().partition("/")[2], row.speaker, row.text) for file, row in corpus.clips.items())


def said(problems):
    return "\n".join(map(str, problems))


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)

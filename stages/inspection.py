"""Audits a source as a build would, and keeps nothing."""

import os
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from edentts.model.audio.config import MelConfig, TrimConfig
from edentts.model.audio.pitch import rough_pitch
from edentts.model.audio.recording import read_recording
from edentts.model.audio.workers import in_batches
from edentts.model.errors import InputError
from edentts.stages.audit import MEASURES, audit
from edentts.stages.corpus.layouts import Corpus, read_corpus
from edentts.stages.corpus.sources import corpus_folder, local_path, read_source
from edentts.stages.corpus.splits import FEWEST_SENTENCES, sentence_hash
from edentts.stages.corpus.urls import private_form, public_form, remember_private
from edentts.stages.corpus_report import Report, make_report
from edentts.stages.digests import sha256_of
from edentts.stages.findings import Findings
from edentts.stages.params import Params
from edentts.stages.transcripts import spell_out


def _measure(mel: MelConfig, trim: TrimConfig, files: dict[str, Path]) -> dict[str, tuple | str]:
    """Each file's hash and measures, or else its fault."""
    results: dict[str, tuple | str] = {}
    for name, file in files.items():
        try:
            recording = read_recording(file, mel, trim)
            rough_pitch(recording.samples, mel)
            results[name] = sha256_of(file), len(recording.mel), *recording.quality
        except InputError as error:
            results[name] = str(error)
    return results


def _report(corpus: Corpus, params: Params) -> Report:
    rows = list(corpus.rows.values())
    listed = [(file, row.speaker, row.text) for file, row in corpus.rows.items()]
    clips = pd.DataFrame(listed, columns=["file", "speaker", "text"], dtype=object)
    spelled, of_text = spell_out(clips.text, [(row.file, row.line) for row in rows], params.front_end)
    clips = clips.join(spelled, how="inner")

    batches = in_batches(
        partial(_measure, params.mel, params.trim), {file: Path(file) for file in clips.file}, "listen"
    )
    results = {file: result for batch in batches for file, result in batch.items()}
    faults = {file: result for file, result in results.items() if isinstance(result, str)}
    measured = {result[0]: result[1:] for file, result in results.items() if file not in faults}
    clips["recording"] = pd.Series(
        [file if file in faults else results[file][0] for file in clips.file], clips.index, object
    )
    measures = pd.DataFrame(list(measured.values()), list(measured), MEASURES)
    clips, of_audio = audit(clips, measures, faults, params)

    notes = [f"read as {corpus.layout}", *map(str, corpus.notes)]
    if len({sentence_hash(rows[index].written) for index in clips.index}) < FEWEST_SENTENCES:
        notes.insert(1, f"a build needs at least {FEWEST_SENTENCES} different sentences, from all its sources together")
    return make_report(clips, Findings(corpus.problems) + of_text + of_audio, notes)


def inspect_source(source: str, params: Params, project: Path) -> Report:
    """`project` may know the credentials of a URL."""
    seed, path, name = params.corpus.starter_seed, local_path(source), public_form(source)
    with chdir(project):
        private = private_form(source) if source == name else source
    with TemporaryDirectory() as scratch:
        remember_private(Path(scratch), [private])
        absolute = str(path.absolute()) if path else name
        with chdir(scratch):  # fetching and unpacking write under the current folder
            folder = corpus_folder(absolute, seed)
        if folder.is_absolute():
            return _report(read_source(source, seed), params)

        # The temporary folder will be gone, so its files are named from the source.
        unpacked = f"{scratch}{os.sep}{folder}"
        try:
            report = _report(read_corpus(Path(unpacked)), params)
        except InputError as error:
            raise InputError(str(error).replace(unpacked, name)) from error
    report["notes"] = [note.replace(unpacked, name) for note in report["notes"]]
    for problem in report["problems"]:
        problem |= {key: problem[key].replace(unpacked, name) for key in ("file", "cause")}
    return report

"""Fetches the corpora and writes the manifest."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from edentts.stages import paths
from edentts.stages.corpus.contents import Corpus, Row
from edentts.stages.corpus.sources import STARTER, corpus_folder, names_from, read_source
from edentts.stages.corpus.speakers import INCOMING, Speakers
from edentts.stages.corpus.splits import assign_splits, sentence_hash
from edentts.stages.corpus.support import last_less_than, minutes_wanted
from edentts.stages.digests import file_digests
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside
from edentts.stages.tables import SUPPORT_SPEAKER, Clip, write_json, write_manifest, write_table
from edentts.stages.tracking import Run

NOTES_SHOWN = 5
SPARE_SENTENCES = 50  # of the support stay unheard, for the retraining gate


def _with_names_and_hashes(corpus: Corpus, folder: Path) -> Iterator[tuple[Row, str, str]]:
    return zip(corpus.rows.values(), names_from(folder, corpus.rows), file_digests(corpus.rows), strict=True)


def _support(seed: int, held_out: set[str]) -> list[Clip]:
    rows = _with_names_and_hashes(read_source(STARTER, seed), corpus_folder(STARTER, seed))
    return [
        Clip(STARTER, name, recording, SUPPORT_SPEAKER, row.text, "support", False)
        for row, name, recording in rows
        if sentence_hash(row.written) not in held_out
    ][SPARE_SENTENCES:]


def download(params: Params, run: Run) -> None:
    settings = params.corpus
    rows, problems, notes, files, speakers = [], [], [], list[str](), Speakers()
    for source in settings.sources:
        folder = corpus_folder(source, settings.starter_seed)
        corpus = read_source(source, settings.starter_seed)
        print(f"{source}: {len(corpus.rows)} clips ({corpus.layout})", file=sys.stderr)
        problems += corpus.problems
        notes += corpus.notes
        files += corpus.rows
        # New recordings of a speaker join the old ones.
        joins = folder.name == INCOMING
        for row, name, recording in _with_names_and_hashes(corpus, folder):
            speaker = speakers.joined(row.speaker) if joins else speakers.name(source, row.speaker)
            rows.append((source, name, recording, speaker, row.text, sentence_hash(row.written)))
    for note in notes[:NOTES_SHOWN]:
        print(f"note: {note}", file=sys.stderr)
    if len(notes) > NOTES_SHOWN:
        print(f"and {len(notes) - NOTES_SHOWN} more: see notes.txt in `edentts ui`", file=sys.stderr)
    if notes:
        run.log_text("\n".join(map(str, notes)), "notes.txt")
    set_aside(problems, len(rows), run)
    table = pd.DataFrame(rows, columns=["source", "name", "recording", "speaker", "text", "sentence"])

    pinned = json.loads(paths.HELD_OUT.read_bytes()) if paths.HELD_OUT.exists() else {}
    splits, pinned = assign_splits(
        set(table.sentence), settings.test_share, settings.validation_share, pinned, params.chosen.held_out
    )
    write_json(paths.HELD_OUT, pinned)
    # In hash order, so that the order of lines in a listing changes nothing downstream.
    table = table.sort_values(["sentence", "recording"])
    newest = settings.sources[-1] if params.start else None
    clips = [
        Clip(row.source, row.name, row.recording, row.speaker, row.text, splits[row.sentence], row.source == newest)
        for row in table.itertuples()
    ]
    if last_less_than(files, minutes := minutes_wanted(params)):
        print(f"Under {minutes:g} minutes of speech, so the synthetic {STARTER} corpus supports it", file=sys.stderr)
        clips += _support(settings.starter_seed, {digest for digest, split in splits.items() if split != "train"})
    manifest = write_manifest(paths.MANIFEST, clips)
    # Views without the text, so that a corrected transcript leaves the features and the vocoder alone.
    recordings = manifest.drop_duplicates("recording").sort_values("recording")
    write_table(paths.RECORDINGS, recordings[["recording", "source", "name"]])
    write_table(paths.SPLITS, recordings[["recording", "split", "new"]])

    run.set_tag("synthetic_corpus", str(STARTER in settings.sources))
    run.log_metrics({"clips": manifest.split.value_counts().to_dict()})
    run.log_path(paths.MANIFEST)


if __name__ == "__main__":
    run_stage("download", download)

"""Fetches the corpora and writes the manifest."""

import json

import pandas as pd

from edentts.stages import paths
from edentts.stages.corpus.layouts import read_corpus
from edentts.stages.corpus.sources import STARTER, corpus_folder
from edentts.stages.corpus.splits import assign_splits, sentence_hash
from edentts.stages.digests import file_digests
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside
from edentts.stages.tables import Clip, write_json, write_manifest, write_table
from edentts.stages.tracking import Run


def download(params: Params, run: Run) -> None:
    settings = params.corpus
    rows, problems = [], []
    for source in settings.sources:
        folder = corpus_folder(source, settings.starter_seed)
        corpus = read_corpus(folder)
        problems += [str(problem) for problem in corpus.problems]
        rows += [
            {
                "source": source,
                "name": file.relative_to(folder).as_posix(),
                "recording": recording,
                "speaker": row.speaker,
                "text": row.text,
                "sentence": sentence_hash(row.written),
            }
            for (file, row), recording in zip(corpus.clips.items(), file_digests(corpus.clips), strict=True)
        ]
    set_aside(problems, len(rows), run)
    table = pd.DataFrame(rows)
    # Two corpora that happen to share a folder name are still two speakers.
    rank = table.groupby("speaker").source.transform(lambda sources: pd.factorize(sources)[0] + 1).astype(int)
    table["speaker"] = table.speaker.where(rank == 1, table.speaker + "-" + rank.astype(str))

    pinned = json.loads(paths.HELD_OUT.read_bytes()) if paths.HELD_OUT.exists() else {}
    splits, pinned = assign_splits(set(table.sentence), settings.test_share, settings.validation_share, pinned)
    write_json(paths.HELD_OUT, pinned)
    # In hash order, so that the order of lines in a listing changes nothing downstream.
    table = table.sort_values(["sentence", "recording"])
    clips = [
        Clip(row.source, row.name, row.recording, row.speaker, row.text, splits[row.sentence])
        for row in table.itertuples()
    ]
    manifest = write_manifest(paths.MANIFEST, clips)
    # Views without the text, so that a corrected transcript leaves the features and the vocoder alone.
    write_table(
        paths.RECORDINGS, table[["recording", "source", "name"]].drop_duplicates("recording").sort_values("recording")
    )
    write_table(paths.SPLITS, manifest[["recording", "split"]].drop_duplicates("recording").sort_values("recording"))

    run.set_tag("synthetic_corpus", str(STARTER in settings.sources))
    run.log_metrics({"clips": manifest.split.value_counts().to_dict()})
    run.log_path(paths.MANIFEST)


if __name__ == "__main__":
    run_stage("download", download)

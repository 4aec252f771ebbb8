"""Fetches the spoken commands, and writes their manifest."""

import sys

import pandas as pd

from edentts.model.errors import require
from edentts.stages import paths
from edentts.stages.commands.layout import commands_folder, read_layout, word_of
from edentts.stages.commands.splits import assign_splits
from edentts.stages.corpus.problem import Problem
from edentts.stages.corpus.sources import names_from
from edentts.stages.digests import file_digests
from edentts.stages.params import Params
from edentts.stages.runner import run_lone_stage, set_aside
from edentts.stages.tables import write_table
from edentts.stages.tracking import Run


def download(params: Params, run: Run) -> None:
    settings = params.recognition
    folder = commands_folder(settings.source)
    layout = read_layout(folder)
    present = set(layout.clips.values())
    wanted = set(map(word_of, settings.words)) or present
    require(wanted <= present, f"no folder is there for {sorted(wanted - present)}; correct commands.words")
    require(len(wanted) > 1, "there is only one word; a recognizer needs two or more to tell apart")
    clips = pd.DataFrame([each for each in layout.clips.items() if each[1] in wanted], columns=["file", "word"])
    clips = clips.assign(name=names_from(folder, clips.file), recording=file_digests(clips.file))
    clips["split"] = assign_splits(clips, layout, lambda note: print(f"note: {note}", file=sys.stderr))

    # Of a clip and its copies, a held-out one stays, so that none of them is trained on.
    clips = clips.iloc[(clips.split == "train").argsort(kind="stable")]
    disputed = clips.groupby("recording").word.transform("nunique") > 1
    problems = [Problem(file, None, "the same file is under another word too") for file in clips.file[disputed]]
    clips = clips[~disputed].drop_duplicates("recording").sort_values("recording")
    set_aside(sorted(problems), len(clips), run)
    write_table(paths.COMMANDS, clips[["name", "recording", "word", "split"]])
    print(f"{settings.source}: {len(clips)} clips of {len(wanted)} words", file=sys.stderr)
    run.log_metrics({"clips": clips.split.value_counts().to_dict()})
    run.log_path(paths.COMMANDS)


if __name__ == "__main__":
    run_lone_stage("download_commands", download)

"""Turns each transcript into its spoken form and its tokens."""

import sys

from edentts.model.text.normalize import read
from edentts.model.text.tokens import tokenize
from edentts.model.text.unspeakable import describe
from edentts.stages import paths
from edentts.stages.params import Params
from edentts.stages.runner import PROBLEMS_SHOWN, run_stage, set_aside
from edentts.stages.tables import read_table, write_table
from edentts.stages.tracking import Run


def normalize_transcripts(params: Params, run: Run) -> None:
    clips = read_table(paths.MANIFEST)
    readings = [read(text, params.text) for text in clips.text]
    clips["spoken"] = [reading.spoken for reading in readings]
    if left_out := [
        f"{name}: {describe(each.skipped)}" for name, each in zip(clips.name, readings, strict=True) if each.skipped
    ]:
        run.log_text("\n".join(left_out), "unspeakable.txt")
        heading = (
            f"{len(left_out)} transcripts have characters with no sound; if they were said, add them to text.lexicon:"
        )
        print(heading, *left_out[:PROBLEMS_SHOWN], sep="\n", file=sys.stderr)
    run.log_metrics({"clips_with_unspeakable_characters": len(left_out)})
    wordless, clips = clips[clips.spoken == ""], clips[clips.spoken != ""]
    set_aside(
        [f"{clip.name}: its transcript {clip.text!r} has no words" for clip in wordless.itertuples()], len(clips), run
    )
    clips["tokens"] = clips.spoken.map(lambda spoken: tokenize(spoken, params.text))
    write_table(paths.TEXT, clips.drop(columns="text"))
    run.log_path(paths.TEXT)


if __name__ == "__main__":
    run_stage("normalize", normalize_transcripts)

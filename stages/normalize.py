"""Turns each transcript into its spoken form and its tokens."""

from edentts.model.text.normalize import normalize
from edentts.model.text.tokens import tokenize
from edentts.stages import paths
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside
from edentts.stages.tables import read_table, write_table
from edentts.stages.tracking import Run


def normalize_transcripts(params: Params, run: Run) -> None:
    clips = read_table(paths.MANIFEST)
    clips["spoken"] = clips.text.map(normalize)
    wordless, clips = clips[clips.spoken == ""], clips[clips.spoken != ""]
    set_aside(
        [f"{clip.name}: its transcript {clip.text!r} has no words" for clip in wordless.itertuples()], len(clips), run
    )
    clips["tokens"] = clips.spoken.map(lambda spoken: tokenize(spoken, params.text))
    write_table(paths.TEXT, clips.drop(columns="text"))
    run.log_path(paths.TEXT)


if __name__ == "__main__":
    run_stage("normalize", normalize_transcripts)

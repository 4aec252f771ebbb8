"""Turns each transcript into its spoken form and its tokens."""

from edentts.stages import paths
from edentts.stages.findings import files_of
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside, warn
from edentts.stages.tables import read_table, write_table
from edentts.stages.tracking import Run
from edentts.stages.transcripts import spell_out


def normalize_transcripts(params: Params, run: Run) -> None:
    clips = read_table(paths.MANIFEST)
    spelled, found = spell_out(clips.text, [(file, None) for file in files_of(clips)], params.front_end)
    warn(found.warnings, run)
    set_aside(found.set_aside, len(spelled), run)
    write_table(paths.TEXT, clips.drop(columns="text").join(spelled, how="inner"))
    run.log_path(paths.TEXT)


if __name__ == "__main__":
    run_stage("normalize", normalize_transcripts)

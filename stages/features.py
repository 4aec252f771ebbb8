"""Extracts the mel spectrogram and pitch of each recording that the feature store lacks."""

import shutil

from edentts.model.audio.extraction import update_store
from edentts.model.audio.store import INDEX
from edentts.stages import paths
from edentts.stages.corpus.problem import Problem
from edentts.stages.corpus.sources import corpus_folder
from edentts.stages.digests import value_digest
from edentts.stages.graph import stage_inputs
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside
from edentts.stages.tables import read_table
from edentts.stages.tracking import Run


def _forget_other_recipes() -> None:
    """The recipe lies beside the store, so that new code which makes the same features trains nothing again."""
    inputs = stage_inputs("features")
    del inputs[paths.RECORDINGS.as_posix()]
    recipe = value_digest(inputs).encode()
    if not paths.FEATURES_RECIPE.exists() or paths.FEATURES_RECIPE.read_bytes() != recipe:
        paths.FEATURES_RECIPE.unlink(missing_ok=True)
        if paths.FEATURES.exists():
            shutil.rmtree(paths.FEATURES)
        paths.FEATURES_RECIPE.write_bytes(recipe)


def extract(params: Params, run: Run) -> None:
    recordings = read_table(paths.RECORDINGS)
    folders = {source: corpus_folder(source, params.corpus.starter_seed) for source in set(recordings.source)}
    files = {row.recording: folders[row.source] / row.name for row in recordings.itertuples()}
    _forget_other_recipes()
    update = update_store(paths.FEATURES, files, params.mel, params.trim)
    print(f"Extracted the features of {update.extracted} clips, and kept those of {update.reused}")
    run.log_metrics(
        {"clips_extracted": update.extracted, "clips_reused": update.reused, "pitch_seconds": update.pitch_seconds}
    )
    run.log_path(paths.FEATURES / INDEX)
    problems = sorted(Problem(str(files[recording]), None, cause) for recording, cause in update.faults.items())
    set_aside(problems, len(files) - len(problems), run)


if __name__ == "__main__":
    run_stage("features", extract)

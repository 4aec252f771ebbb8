"""Extracts the mel spectrogram and pitch of each recording that the feature store lacks."""

from functools import partial

from edentts.model.audio.extraction import sentence_features, update_store
from edentts.stages import paths
from edentts.stages.corpus.sources import corpus_folder
from edentts.stages.params import Params
from edentts.stages.runner import run_stage
from edentts.stages.stores import forget_other_recipes, report_update
from edentts.stages.tables import read_table
from edentts.stages.tracking import Run


def extract(params: Params, run: Run) -> None:
    recordings = read_table(paths.RECORDINGS)
    folders = {source: corpus_folder(source, params.corpus.starter_seed) for source in set(recordings.source)}
    files = {row.recording: folders[row.source] / row.name for row in recordings.itertuples()}
    forget_other_recipes("features", paths.FEATURES, paths.FEATURES_RECIPE, unrelated=[paths.RECORDINGS.as_posix()])
    update = update_store(
        paths.FEATURES, files, params.mel, params.trim, partial(sentence_features, params.mel, params.trim)
    )
    run.log_metrics({"pitch_seconds": update.pitch_seconds})
    report_update(update, paths.FEATURES, files, run)


if __name__ == "__main__":
    run_stage("features", extract)

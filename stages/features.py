"""Extracts each recording's mel spectrogram and pitch into the feature store."""

from collections.abc import Iterator

from joblib import Parallel, delayed
from tqdm import tqdm

from edentts.model.audio.mel import mel_filters
from edentts.model.audio.recording import features_or_fault
from edentts.model.audio.store import Features, write_store
from edentts.stages import paths
from edentts.stages.corpus.sources import corpus_folder
from edentts.stages.params import Params
from edentts.stages.runner import run_stage, set_aside
from edentts.stages.tables import read_table
from edentts.stages.tracking import Run

CLIPS_FOR_A_POOL = 300  # for fewer, workers take longer to start than they save


def extract(params: Params, run: Run) -> None:
    recordings = read_table(paths.RECORDINGS)
    folders = {source: corpus_folder(source, params.corpus.starter_seed) for source in set(recordings.source)}
    files = [folders[row.source] / row.name for row in recordings.itertuples()]
    pool = Parallel(n_jobs=-1 if len(files) >= CLIPS_FOR_A_POOL else 1, return_as="generator")
    results = pool(delayed(features_or_fault)(file, params.mel, params.trim) for file in files)
    problems = []

    def usable() -> Iterator[tuple[str, Features]]:
        progress = tqdm(results, desc="mel and pitch", total=len(files), unit=" clips", mininterval=1)
        for result, file, recording in zip(progress, files, recordings.recording, strict=True):
            if isinstance(result, str):
                problems.append(f"{file}: {result}")
            else:
                yield recording, result

    write_store(paths.FEATURES, usable(), params.mel, params.trim, mel_filters(params.mel))
    set_aside(problems, len(files) - len(problems), run)
    run.log_path(paths.FEATURES / "index.json")


if __name__ == "__main__":
    run_stage("features", extract)

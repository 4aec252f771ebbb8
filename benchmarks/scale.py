"""Times the stages up to `energy` on a generated corpus: from nothing, unchanged, and with 100 more clips.

Usage: python -m benchmarks.scale FOLDER [--clips N] [--seconds S] [--no-baseline]

FOLDER keeps the corpus for the next run. The default size takes 17 GB of disk.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from mlflow import MlflowClient

from edentts.pipelines.project import init_project
from edentts.stages import paths

from .generated_corpus import add_clips

ADDED = 100
SAMPLE_SECONDS = 0.1
COMPARED = ("normalize", "features", "energy")


def _show(step: str, **figures: object) -> None:
    print(json.dumps({"step": step, **figures}), flush=True)


def _stage_runs(project: Path, since: float) -> dict[str, dict[str, float]]:
    """What each stage told MLflow, with the seconds from the start of its run to the end."""
    client = MlflowClient(f"sqlite:///{project / paths.MLFLOW_DATABASE}")
    runs = client.search_runs([each.experiment_id for each in client.search_experiments()])
    return {
        run.data.tags["stage"]: {**run.data.metrics, "work": (run.info.end_time - run.info.start_time) / 1000}
        for run in runs
        if "stage" in run.data.tags and run.info.start_time >= since * 1000
    }


def _repro(step: str, project: Path) -> dict[str, dict[str, float]]:
    """Each stage's seconds as a process and at work, and the peak memory of it and its workers together."""
    os.sync()  # or this step would pay for the last one's writing
    began, lives, peaks = time.time(), dict[str, tuple[float, float]](), dict[str, int]()
    build = psutil.Popen(["dvc", "repro", "--quiet", "energy"], cwd=project, stdout=sys.stderr)
    while build.poll() is None:
        with suppress(psutil.Error):
            peaks["dvc"] = max(peaks.get("dvc", 0), build.memory_info().rss)
            for child in build.children():
                if stage := " ".join(child.cmdline()).partition("edentts.stages.")[2]:
                    # On average a process is first seen, and last seen, half a sample inside its life.
                    lives[stage] = lives.get(stage, (time.time() - SAMPLE_SECONDS,))[0], time.time()
                    resident = sum(each.memory_info().rss for each in (child, *child.children(recursive=True)))
                    peaks[stage] = max(peaks.get(stage, 0), resident)
        time.sleep(SAMPLE_SECONDS)
    seconds = time.time() - began
    if build.returncode:
        sys.exit(build.returncode)
    runs = _stage_runs(project, began)
    stages = {stage: {"process": last - first, **runs.get(stage, {})} for stage, (first, last) in lives.items()}
    stages["dvc"] = {"process": seconds - sum(stage["process"] for stage in stages.values())}
    for stage, figures in stages.items():
        shown = {
            name: figures[name] for name in ("process", "work", "pitch_seconds", "clips_extracted") if name in figures
        }
        _show(step, stage=stage, mb=peaks[stage] // 10**6, **{name: round(each, 1) for name, each in shown.items()})
    _show(step, seconds=round(seconds, 1))
    return stages


def _baseline(corpus: Path, project: Path) -> float:
    os.sync()
    with TemporaryDirectory(dir=project.parent) as output:
        began = time.time()
        script = Path(__file__).with_name("plain_baseline.py")
        subprocess.run([sys.executable, script, corpus, output], cwd=project, check=True)
        return time.time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clips", type=int, default=13_100)
    parser.add_argument("--seconds", type=float, default=6.6, help="the mean length of a clip")
    parser.add_argument("--no-baseline", action="store_true")
    arguments = parser.parse_args()
    clips, name = arguments.clips, f"{arguments.clips}x{arguments.seconds:g}s"
    corpus, project = (arguments.folder.resolve() / f"{kind}-{name}" for kind in ("corpus", "project"))
    listing = corpus / "metadata.csv"
    lines = listing.read_bytes().splitlines(keepends=True) if listing.exists() else []
    if len(lines) < clips:
        listing.unlink(missing_ok=True)
        add_clips(corpus, range(clips), arguments.seconds)
    else:
        listing.write_bytes(b"".join(lines[:clips]))
    shutil.rmtree(project, ignore_errors=True)
    init_project(project, [str(corpus)], None)

    stages = _repro("first", project)
    if not arguments.no_baseline:
        baseline = _baseline(corpus, project)
        # Workers take pitch from each clip while they hold it, and time that; the average worker's share comes off.
        pitch = stages["features"]["pitch_seconds"]
        ours = {kind: sum(stages[stage][kind] for stage in COMPARED) - pitch for kind in ("process", "work")}
        _show("baseline", seconds=round(baseline, 1))
        for kind, seconds in ours.items():
            _show("without pitch", timed=kind, seconds=round(seconds, 1), speedup=round(baseline / seconds, 2))
    _repro("unchanged", project)
    add_clips(corpus, range(clips, clips + ADDED), arguments.seconds)
    _repro(f"{ADDED} more", project)


if __name__ == "__main__":
    main()

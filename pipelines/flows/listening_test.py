"""Makes a blinded MOS study to send out. Run again with the listeners' ratings, it writes the results."""

import argparse
import re
from dataclasses import asdict
from pathlib import Path

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_link_artifact
from prefect.cache_policies import NO_CACHE

from edentts.model.errors import require
from edentts.pipelines.flows.building import exclusive
from edentts.stages.listening import study as layout
from edentts.stages.listening.ratings import collect
from edentts.stages.listening.results import REPORT, write_results
from edentts.stages.listening.study import Request, read_key, study_folder
from edentts.stages.params import load_params
from edentts.stages.tracking import open_run

STUDY = "mos"
REGISTRY = "models:/"


def _system(option: str) -> str:
    """As NAME=SOURCE, with a folder taken from where the user stands."""
    named = re.fullmatch(r"([^/=]*)=(.+)", option)
    source = named[2] if named else option
    if source.startswith(REGISTRY):
        name = source.removeprefix(REGISTRY)
    else:
        folder = Path(source).expanduser().resolve()
        name, source = folder.name, str(folder)
    name = named[1] if named else re.sub(r"[^\w.]+", "-", name)
    return f"{name}={source}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--study", default=STUDY, metavar="NAME", help="its folder in listening/; default: %(default)s")
    add(
        "--voice", type=_system, action="append", metavar="[NAME=]SOURCE", help="add a voice folder or models:/ address"
    )
    add("--audio", type=_system, action="append", metavar="[NAME=]FOLDER", help=f"add audio of {layout.SENTENCE_LIST}")
    add("--sentences", type=int, metavar="N", help=f"at most; default: {layout.SENTENCES}")
    add("--ratings", type=Path, nargs="+", action="extend", metavar="PATH", help="files or folders to copy in")


@task(cache_policy=NO_CACHE, task_run_name="make_study")
def _make(folder: Path, request: Request, seed: int) -> None:
    from edentts.stages.listening.making import make_study  # ratings need no torch

    get_run_logger().info("Making the study in %s", folder)
    make_study(folder, request, seed)
    get_run_logger().info("%s is ready to send out", folder / layout.ZIP)


@flow(description=__doc__)
def listening_test(
    study: str = STUDY,
    voice: list[str] | None = None,
    audio: list[str] | None = None,
    sentences: int | None = None,
    ratings: list[Path] | None = None,
) -> None:
    logger, params, folder = get_run_logger(), load_params(), study_folder(study)
    request = Request.parse(list(map(_system, voice or [])), list(map(_system, audio or [])), sentences)
    if folder.exists():
        logger.info("Keeping the study in %s as it was made; --study NAME makes another", folder)
    else:
        require(not ratings, f"there is no study in {folder}; name the one that was rated with --study")
        with exclusive(Path.cwd()):  # a build would replace the voice and the features
            if not folder.exists():
                _make(folder, request, params.seed)
    key = read_key(folder)
    require(
        request.is_met_by(key.request),
        f"{folder} was made with other options, and may have been sent out; drop them, or add --study NEW-NAME",
    )
    collect(folder, ratings or [])
    figures = task(write_results, cache_policy=NO_CACHE, task_run_name="write_results")(folder, params)
    logger.info("\n%s", (folder / layout.RESULTS / REPORT).read_text(encoding="utf-8"))
    # Last, so that a dead server costs only the record.
    with open_run("listening-test") as run:
        create_link_artifact(run.url, "listening test in MLflow")
        run.log_params({"study": study, "id": key.study, "sentences": len(key.sentences), "labels": key.labels})
        run.log_params({"request": asdict(key.request)})
        counts = {"listeners": figures["listeners"], "left_out": len(figures["left_out"])}
        run.log_metrics(counts | {"systems": figures["systems"]})
        for path in folder.iterdir():
            if path.name != layout.PAGE:  # the zip holds it
                run.log_path(path, path.name if path.is_dir() else None)
    logger.info("Wrote %s. MLflow run: %s", folder / layout.RESULTS, run.url)

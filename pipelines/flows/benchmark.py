"""Times the voice beside Piper, and writes metrics/benchmark.json and metrics/benchmark.png."""

import argparse
from pathlib import Path

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_link_artifact

from edentts.model.errors import require
from edentts.model.text.normalize import normalize
from edentts.model.voice_folder import StoredVoice
from edentts.pipelines.commands.text_input import read_text
from edentts.pipelines.flows.building import exclusive
from edentts.stages import paths
from edentts.stages.corpus.piper_voice import MODEL, download_piper
from edentts.stages.corpus.sources import STARTER_SENTENCES
from edentts.stages.digests import path_digest, value_digest
from edentts.stages.tables import write_json
from edentts.stages.timing.machine import describe_machine, piper_has_cuda
from edentts.stages.timing.report import plot, tabulate
from edentts.stages.timing.trials import time_cold, time_warm
from edentts.stages.tracking import open_run

REPORT = Path("metrics/benchmark.json")
PLOT = REPORT.with_suffix(".png")
SENTENCES, COLD_STARTS = 60, 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--voice", type=Path, metavar="DIR", help="default: the project's")
    parser.add_argument("--sentences", type=Path, metavar="FILE", help=f"one a line; default: {SENTENCES} of our own")
    parser.add_argument("--cold-starts", type=int, default=COLD_STARTS, metavar="N", help="default: %(default)s")


def _read_sentences(file: Path | None) -> list[str]:
    if file is None:
        ours = read_text(STARTER_SENTENCES).splitlines()
        return ours[:: len(ours) // SENTENCES][:SENTENCES]
    lines = [line.strip() for line in read_text(file).splitlines()]
    for number, line in enumerate(lines, 1):
        require(not line or bool(normalize(line)), f"{file}:{number}: nothing to say; remove the line")
    require(any(lines), f"{file} is empty; write a sentence on each line")
    return list(filter(None, lines))


@flow(description=__doc__)
def benchmark(voice: Path | None = None, sentences: Path | None = None, cold_starts: int = COLD_STARTS) -> None:
    require(1 <= cold_starts <= 100, f"--cold-starts must be from 1 to 100, not {cold_starts}")
    logger, texts, voice = get_run_logger(), _read_sentences(sentences), voice or paths.VOICE
    # A build beside it would take the cores, and could replace the voice.
    with exclusive(Path.cwd()):
        StoredVoice(voice)
        systems, hardware = {"edentts": voice, "piper": download_piper()[0]}, describe_machine()
        settings = {
            f"cpu_{threads}_thread{'s' * (threads > 1)}": (systems, "cpu", threads)
            for threads in (1, hardware["cores"])
        }
        if hardware["gpu"]:
            settings["gpu"] = systems if piper_has_cuda() else {"edentts": voice}, "cuda", hardware["cores"]
        inputs = {"voice": path_digest(voice), "piper": Path(MODEL).stem, "sentences": value_digest(texts)}
        with open_run("benchmark") as run:
            create_link_artifact(run.url, "benchmark in MLflow")
            run.log_params({"hardware": hardware, "inputs": inputs})
            warm = {}
            for name, (present, device, threads) in settings.items():
                logger.info("Timing: %s", name.replace("_", " "))
                warm[name] = task(time_warm, task_run_name=name)(present, texts, device, threads)
            logger.info("Timing: cold start")
            cold = task(time_cold, task_run_name="cold_start")(systems, texts, cold_starts)
            figures = {"warm": warm, "cold_start_seconds": cold}
            write_json(REPORT, {"hardware": hardware, "inputs": inputs, **figures})
            table = tabulate(figures)
            plot(table, hardware).savefig(PLOT)
            logger.info("\n%s\n", table.to_string(na_rep="", float_format="{:.4g}".format))
            run.log_metrics(figures)
            for path in (REPORT, PLOT):
                run.log_path(path)
    logger.info("Wrote %s and %s. MLflow run: %s", REPORT, PLOT, run.url)

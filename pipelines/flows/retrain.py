"""Learns from what is new in incoming/SPEAKER/. The result becomes the voice only if it passes the gate."""

import argparse
from contextlib import suppress
from pathlib import Path

from joblib.externals.loky import get_reusable_executor
from prefect import flow, get_run_logger
from prefect.artifacts import create_link_artifact

from edentts.model.errors import InputError
from edentts.pipelines.flows.building import exclusive, reproduce
from edentts.pipelines.retraining.batches import Batch, loose_files, speaker_folders, wait_until_settled
from edentts.pipelines.retraining.rounds import Round
from edentts.stages import paths
from edentts.stages.champion import batches_in
from edentts.stages.inspection import inspect_source
from edentts.stages.params import Params, load_params
from edentts.stages.tracking import Run, open_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Its settings are under `retrain` in params.yaml."""


def _is_new(batch: Batch) -> bool:
    if batches_in(paths.VOICE).get(batch.speaker) == batch.digest:
        return False
    if batch.refusal.exists():
        reason = batch.refusal.read_text(encoding="utf-8").strip()
        get_run_logger().info("%s is left out until it changes: %s", batch.folder, reason)
    return not batch.refusal.exists()


def _faults_of_files(batch: Batch, params: Params) -> list[str]:
    """Found before training, so that the fault is known to be the batch's and not the machine's."""
    try:
        report = inspect_source(str(batch.copy), params, Path.cwd())
    except InputError as error:
        return [str(error).replace(str(batch.copy), str(paths.INCOMING))]
    finally:
        # A scheduled run's process cannot end, nor the next begin, while idle workers wait out their five minutes.
        get_reusable_executor().shutdown()
    unusable = sum(problem["set_aside"] for problem in report["problems"])
    if report["clips"] >= max(unusable, 1):
        return []
    return [f"{unusable} of its clips are unusable, and {report['clips']} usable; see `edentts check {batch.folder}`"]


def _train_and_judge(batch: Batch, params: Params, run: Run) -> list[str]:
    """Returns why the batch is refused, or else promotes its voice."""
    if faults := _faults_of_files(batch, params):
        return faults
    round_ = Round(batch, params)
    run.log_params({"round": round_.folder.as_posix()})
    round_.prepare()
    reproduce(round_.folder, ["evaluate"])
    evaluation = round_.evaluation()
    faults = evaluation.pop("faults")
    run.log_metrics(evaluation)
    for file in (paths.EVALUATION, paths.PARAMS, Path("dvc.lock")):
        run.log_path(round_.folder / file)
    if faults:
        with suppress(InputError):  # publishing fails, and closes the build's record with the reason
            reproduce(round_.folder)
    else:
        reproduce(round_.folder)
        round_.promote(run)
    round_.tidy()
    return faults


def _learn(batch: Batch, params: Params) -> str:
    logger = get_run_logger()
    with open_run("retrain") as run:
        create_link_artifact(run.url, "retrain in MLflow")
        run.log_params({"speaker": batch.speaker, "batch": batch.digest})
        if reason := "; ".join(_train_and_judge(batch, params, run)):
            batch.refuse(reason)
            run.set_tag("reason", reason)
            logger.warning("%s is refused, and the voice stays as it was: %s", batch.folder, reason)
        else:
            logger.info("Promoted: %s/ has learned from %s. To undo it: edentts rollback", paths.VOICE, batch.folder)
        run.set_tag("outcome", outcome := "refused" if reason else "promoted")
    logger.info("MLflow run: %s", run.url)
    return outcome


@flow(description=__doc__)
def retrain() -> dict[str, str]:
    """A speaker at a time, so that one bad batch holds no other back."""
    logger, outcomes = get_run_logger(), {}
    if loose := loose_files():
        logger.warning("%s is by no speaker; move it into %s/SPEAKER/", paths.INCOMING / loose[0], paths.INCOMING)
    with exclusive(Path.cwd()):
        params = load_params()
        for folder in speaker_folders():
            while _is_new(Batch.of(folder)):
                wait_until_settled(folder, params.retrain.settle_seconds, logger.info)
                if _is_new(batch := Batch.of(folder)) and batch.keep_copy():
                    logger.info("Learning from %s", folder)
                    outcomes[batch.speaker] = _learn(batch, params)
                    break
    if not outcomes:
        logger.info("Nothing is new in %s/", paths.INCOMING)
    return outcomes

"""Run the retrain flow on the schedule in params.yaml, until stopped."""

import argparse
import os


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(arguments: argparse.Namespace) -> None:
    from edentts.pipelines.flows.session import Session
    from edentts.pipelines.project import find_project
    from edentts.stages.params import load_params

    os.chdir(project := find_project())
    params, session = load_params(), Session(project)
    from edentts.pipelines.flows.scheduling import keep_retraining, local_schedule

    schedule = local_schedule(params.retrain.cron)
    with session.connected(scheduling=True):
        keep_retraining(f"{params.name or 'edentts'}-schedule", schedule)

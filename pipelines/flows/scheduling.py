"""Serves the retrain flow on a schedule."""

from prefect.schedules import Cron, Schedule
from prefect.types.entrypoint import EntrypointType
from tzlocal import get_localzone_name

from edentts.model.errors import InputError
from edentts.pipelines.flows.retrain import retrain
from edentts.stages import paths


def local_schedule(cron: str) -> Schedule:
    zone = get_localzone_name()
    try:
        return Cron(cron, timezone=zone)
    except ValueError as error:
        raise InputError(
            f"{paths.PARAMS}: retrain.cron is {cron!r}; write minute, hour, day, month and weekday, as in 0 3 * * *"
        ) from error


def keep_retraining(name: str, schedule: Schedule) -> None:
    print(
        f"Watching {paths.INCOMING}/ on the schedule {schedule.cron} ({schedule.timezone}). Ctrl-C stops.", flush=True
    )
    retrain.serve(
        name, schedule=schedule, limit=1, print_starting_message=False, entrypoint_type=EntrypointType.MODULE_PATH
    )

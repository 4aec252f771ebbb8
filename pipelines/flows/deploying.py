"""Flows as deployments. A worker imports them from its own edentts, and runs them in the project's folder."""

from contextlib import suppress
from pathlib import PurePosixPath

from prefect import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.types.entrypoint import EntrypointType
from prefect.types.names import BANNED_CHARACTERS
from prefect.workers.process import ProcessWorker

from edentts import TELEMETRY_OFF
from edentts.model.errors import require
from edentts.pipelines.flows import FLOWS, load_flow


def deploy(pool: str, name: str, folder: str) -> list[str]:
    """Returns each deployment's name, as FLOW/NAME."""
    require(PurePosixPath(folder).is_absolute(), f"--folder must be an absolute path, not {folder}")
    for option, value in (("--pool", pool), ("--name", name)):
        require(
            bool(value.strip()) and not set(value) & set(BANNED_CHARACTERS),
            f"Prefect refuses the name {value!r}; give {option} one without {' '.join(BANNED_CHARACTERS)}",
        )
    require(not pool.lower().startswith("prefect"), "Prefect keeps pool names that start with its own; choose another")
    flows = [load_flow(each)[1] for each in FLOWS]
    with get_client(sync_client=True) as client:
        for flow in flows:
            with suppress(ObjectNotFound):
                other = client.read_deployment_by_name(f"{flow.name}/{name}").job_variables.get("working_dir")
                require(other == folder, f"{flow.name}/{name} is for {other}; delete it, or choose another --name")
        template = ProcessWorker.get_default_base_job_template()
        with suppress(ObjectAlreadyExists):
            client.create_work_pool(WorkPoolCreate(name=pool, type=ProcessWorker.type, base_job_template=template))
        kind = client.read_work_pool(pool).type
        require(kind == ProcessWorker.type, f"{pool} is a {kind} pool; name a process pool, or a new one")
    # A worker's process imports Prefect before edentts can switch its telemetry off.
    variables = {"working_dir": folder, "env": TELEMETRY_OFF}
    for flow in flows:
        flow.to_deployment(
            name, work_pool_name=pool, job_variables=variables, entrypoint_type=EntrypointType.MODULE_PATH
        ).apply()
    return [f"{flow.name}/{name}" for flow in flows]

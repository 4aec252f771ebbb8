"""The one package that talks to MLflow."""

from edentts.stages.tracking.builds import open_build, open_lone_stage
from edentts.stages.tracking.runs import Run, open_run
from edentts.stages.tracking.store import LOCAL_STORE, prepare_local_store, server_uri

__all__ = ["LOCAL_STORE", "Run", "open_build", "open_lone_stage", "open_run", "prepare_local_store", "server_uri"]

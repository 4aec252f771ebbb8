"""Serves a project's MLflow on loopback."""

import os
import socket
import sys

from edentts.model.errors import require
from edentts.pipelines.project import find_project
from edentts.stages import tracking
from edentts.stages.corpus.urls import public_form

HOST = "127.0.0.1"


def serve(port: int) -> None:
    store = tracking.server_uri() or tracking.LOCAL_STORE
    if store.startswith(("http://", "https://")):
        print(f"MLFLOW_TRACKING_URI is set, so the runs are at {public_form(store)}")
        return
    os.chdir(find_project())
    require(0 < port < 2**16, f"the port must be from 1 to 65535, not {port}")
    with socket.socket() as probe:
        require(probe.connect_ex((HOST, port)) != 0, f"port {port} is in use; choose another with --port")
    page = f"/{tracking.prepare_local_store()}/runs" if store == tracking.LOCAL_STORE else ""
    address = f"http://{HOST}:{port}/#/experiments{page}?workflowType=machine_learning"
    print(f"Open {address} in a few seconds. Ctrl-C stops the server.", flush=True)
    # Its job workers cost a process each, and its model catalogue is fetched from the internet. Runs need neither.
    environment = os.environ | {
        "MLFLOW_BACKEND_STORE_URI": store,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_MODEL_CATALOG_URI": "",
    }
    options = ["--host", HOST, "--port", str(port), "--workers", "1", "--uvicorn-opts", "--log-level warning"]
    os.execve(sys.executable, [sys.executable, "-m", "mlflow", "server", *options], environment)

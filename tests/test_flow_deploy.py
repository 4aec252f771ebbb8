"""Deployments, through a real Prefect server and process worker on loopback."""

import requests
from builders import environment, run
from requests.adapters import HTTPAdapter, Retry
from services import ENDLESS_WORK, background, endless_processes, free_port, has_ended, make_toy, serving, wait_for

from edentts.pipelines.flows import FLOWS


def test_a_worker_runs_a_deployed_flow_and_cancelling_it_stops_the_build(tmp_path):
    toy, port = tmp_path / "my voice", free_port()
    toy.mkdir()
    make_toy(toy)
    (toy / "work.py").write_text(ENDLESS_WORK)
    api = f"http://127.0.0.1:{port}/api"
    env = environment() | {
        "PREFECT_API_URL": api,
        "PREFECT_HOME": str(tmp_path),
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        "PREFECT_WORKER_QUERY_SECONDS": "1",
    }

    # The server answers 503 while its SQLite file is busy, and expects to be asked again, as Prefect's client does.
    session, again = requests.Session(), Retry(10, allowed_methods=None, status_forcelist=[503], backoff_factor=0.1)
    session.mount(api, HTTPAdapter(max_retries=again))

    def ask(method, path, **body):
        response = session.request(method, f"{api}/{path}", json=body if method == "POST" else None)
        response.raise_for_status()
        return response.json()

    def state(flow_run):
        return ask("GET", f"flow_runs/{flow_run}")["state_type"]

    deploy = ("edentts", "deploy", "--pool", "gpu")
    assert "set PREFECT_API_URL" in run(*deploy, cwd=toy, succeeds=False)
    assert "no Prefect server answers" in run(*deploy, cwd=toy, env=env, succeeds=False)
    with serving("prefect", "server", "start", "--no-ui", port=port, cwd=tmp_path, env=env):
        assert "'train/my voice'" in run(*deploy, cwd=toy, env=env)
        assert "choose another --name" in run(*deploy, "--folder", tmp_path, cwd=toy, env=env, succeeds=False)
        assert {flow["name"] for flow in ask("POST", "flows/filter")} == set(FLOWS)
        deployment = ask("GET", "deployments/name/train/my voice")["id"]
        create = ("POST", f"deployments/{deployment}/create_flow_run")
        finite = ask(*create, parameters={"targets": ["prepare"]})["id"]
        start = ("prefect", "worker", "start", "--pool", "gpu")
        with background(*start, cwd=tmp_path, log=tmp_path / "worker.log", env=env) as worker:
            wait_for(lambda: state(finite) not in ("SCHEDULED", "PENDING", "RUNNING"), worker)
            assert state(finite) == "COMPLETED" and (toy / "ready").exists()
            endless = ask(*create)["id"]
            processes = endless_processes(toy, worker)
            ask("POST", f"flow_runs/{endless}/set_state", state={"type": "CANCELLING"})
            wait_for(lambda: state(endless) != "CANCELLING" and all(map(has_ended, processes)), worker)
            assert state(endless) == "CANCELLED"

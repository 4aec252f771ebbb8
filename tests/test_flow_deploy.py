"""Deployments, through a real Prefect server and process worker on loopback."""

import requests
from builders import environment, run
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

    def post(path, **body):
        response = requests.post(f"{api}/{path}", json=body)
        response.raise_for_status()
        return response.json()

    def state(flow_run):
        return requests.get(f"{api}/flow_runs/{flow_run}").json()["state_type"]

    deploy = ("edentts", "deploy", "--pool", "gpu")
    assert "set PREFECT_API_URL" in run(*deploy, cwd=toy, succeeds=False)
    assert "no Prefect server answers" in run(*deploy, cwd=toy, env=env, succeeds=False)
    with serving("prefect", "server", "start", "--no-ui", port=port, cwd=tmp_path, env=env):
        assert "'train/my voice'" in run(*deploy, cwd=toy, env=env)
        assert "choose another --name" in run(*deploy, "--folder", tmp_path, cwd=toy, env=env, succeeds=False)
        assert {flow["name"] for flow in post("flows/filter")} == set(FLOWS)
        deployment = requests.get(f"{api}/deployments/name/train/my voice").json()["id"]
        finite = post(f"deployments/{deployment}/create_flow_run", parameters={"targets": ["prepare"]})["id"]
        start = ("prefect", "worker", "start", "--pool", "gpu")
        with background(*start, cwd=tmp_path, log=tmp_path / "worker.log", env=env) as worker:
            wait_for(lambda: state(finite) not in ("SCHEDULED", "PENDING", "RUNNING"), worker)
            assert state(finite) == "COMPLETED" and (toy / "ready").exists()
            endless = post(f"deployments/{deployment}/create_flow_run")["id"]
            processes = endless_processes(toy, worker)
            post(f"flow_runs/{endless}/set_state", state={"type": "CANCELLING"})
            wait_for(lambda: state(endless) != "CANCELLING" and all(map(has_ended, processes)), worker)
            assert state(endless) == "CANCELLED"

"""Register this project's flows with the Prefect server at PREFECT_API_URL."""

import argparse
import shlex


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pool", required=True, metavar="NAME", help="a process work pool; made if it is missing")
    parser.add_argument("--name", metavar="NAME", help="of the deployments; default: the project folder's")
    parser.add_argument("--folder", metavar="DIR", help="the project's path on the worker's host; default: as here")


def run(arguments: argparse.Namespace) -> None:
    from edentts.model.errors import require
    from edentts.pipelines.flows.session import Session, configured_server
    from edentts.pipelines.project import find_project

    project = find_project()
    require(configured_server() is not None, "deployments need a Prefect server; set PREFECT_API_URL to its address")
    with Session(project).connected():
        from edentts.pipelines.flows.deploying import deploy

        names = deploy(arguments.pool, arguments.name or project.name, arguments.folder or str(project))
    print(f"Start a worker with: prefect worker start --pool {shlex.quote(arguments.pool)}\nThen run a flow with:")
    for name in names:
        print(f"  prefect deployment run {shlex.quote(name)}")

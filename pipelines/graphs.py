"""A project's `dvc.yaml`, from the parts that it has: a voice, recognizers of commands, or both."""

from pathlib import Path
from typing import Any

from edentts.stages import paths
from edentts.stages.params import read_yaml

TEMPLATES = Path(__file__).parents[1]
COMMAND_TEMPLATES = TEMPLATES / "stages" / "commands"
NEEDS_BOTH = "say_commands"


def _command_graph() -> Any:
    return read_yaml(COMMAND_TEMPLATES / "graph.yaml")


def remove_commands(graph: Any) -> None:
    part = _command_graph()
    for name in part["stages"]:
        graph["stages"].pop(name, None)
    graph["plots"] = [plot for plot in graph.get("plots", []) if plot not in part["plots"]]


def grown_graph(graph: Any, voice: bool, commands: bool) -> Any:
    """With the stages that it lacks for these parts. A new project has no `graph` yet."""
    voice_graph = read_yaml(TEMPLATES / paths.GRAPH)
    if graph is None:
        graph = voice_graph
        if not voice:
            graph.update(stages={"fingerprint": graph["stages"]["fingerprint"]}, plots=[])
    for part in [voice_graph] * voice + [_command_graph()] * commands:
        for name, stage in part["stages"].items():
            if name != NEEDS_BOTH or voice:
                graph["stages"].setdefault(name, stage)
        plots = graph.setdefault("plots", [])
        plots += [plot for plot in part["plots"] if plot not in plots]
    return graph

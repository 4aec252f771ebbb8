"""A run's record. Work goes on while the server is away: what it logs waits, and must be sent before the run ends."""

import json
import shutil
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.entities import Metric, Param

from edentts.model.audio.waveform import Audio
from edentts.stages import paths
from edentts.stages.digests import value_digest
from edentts.stages.exits import LINK_PREFIX
from edentts.stages.tracking.store import FAULTS, Store, is_outage, open_store

# Files wait on disk, for a stage's next attempt. Figures need not: that attempt logs them again.
OUTBOX = paths.STATE / "outbox"
RETRY_SECONDS = 120


def _flatten(values: Mapping[str, Any]) -> dict[str, Any]:
    return pd.json_normalize(json.loads(json.dumps(values))).iloc[0].to_dict() if values else {}


class Run:
    def __init__(self, store: Store, run_id: str) -> None:
        self.store, self._client, self.id, self.url = store, store.client, run_id, store.url(run_id)
        self._outbox = (OUTBOX / run_id).absolute()
        self._unsent: deque[Callable[[], object]] = deque()
        self._retry_at = 0.0

    def log_params(self, values: Mapping[str, Any]) -> None:
        flat = _flatten(values)
        # A user's words would break MLflow's rules for names.
        if entries := {name: flat.pop(name) for name in list(flat) if name.startswith("text.lexicon.")}:
            flat["text.lexicon"] = f"{len(entries)} entries, {value_digest(entries)}"
        params = [Param(name, str(value)) for name, value in flat.items()]
        self._send(partial(self._client.log_batch, self.id, params=params))

    def log_metrics(self, values: Mapping[str, Any], step: int = 0) -> None:
        now = int(time.time() * 1000)
        metrics = [Metric(name, value, now, step) for name, value in _flatten(values).items()]
        self._send(partial(self._client.log_batch, self.id, metrics))

    def logged_steps(self, metric: str) -> set[int]:
        return {point.step for point in self._client.get_metric_history(self.id, metric)}

    def set_tag(self, name: str, value: str) -> None:
        self._send(partial(self._client.set_tag, self.id, name, value))

    def log_path(self, path: Path, folder: str | None = None) -> None:
        for file in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
            name = Path(folder or "", file.relative_to(path if path.is_dir() else path.parent))
            shutil.copyfile(file, self.place(name))
        self._send()

    def log_text(self, text: str, name: str) -> None:
        self.place(name).write_text(text, encoding="utf-8")
        self._send()

    def log_figure(self, figure: Any, name: str) -> None:
        figure.savefig(self.place(name))
        self._send()

    def log_speech(self, audio: Audio, name: str) -> None:
        audio.save(self.place(name))
        self._send()

    def place(self, name: str | Path) -> Path:
        (self._outbox / name).parent.mkdir(parents=True, exist_ok=True)
        return self._outbox / name

    def _send(self, *calls: Callable[[], object]) -> None:
        self._unsent.extend(calls)
        if time.monotonic() < self._retry_at:
            return
        try:
            self.flush()
        except FAULTS as error:
            if not is_outage(error):
                raise
            print("The MLflow server does not answer. Work goes on, and is recorded when it does.", file=sys.stderr)
            self._retry_at = time.monotonic() + RETRY_SECONDS

    def flush(self) -> None:
        while self._unsent:
            self._unsent[0]()
            self._unsent.popleft()
        if self._outbox.exists():
            self._client.log_artifacts(self.id, str(self._outbox))
            shutil.rmtree(self._outbox)

    @contextmanager
    def running(self) -> Iterator[None]:
        self._client.update_run(self.id, "RUNNING")
        try:
            yield
        except BaseException as error:
            if not is_outage(error):
                with suppress(*FAULTS):
                    self._client.set_terminated(self.id, "FAILED" if isinstance(error, Exception) else "KILLED")
            raise

    def announce(self) -> None:
        print(f"{LINK_PREFIX}{self.url}", file=sys.stderr)

    def finish(self) -> None:
        self.flush()
        self._client.set_terminated(self.id)


@contextmanager
def open_run(name: str) -> Iterator[Run]:
    """A run that is no part of a build, such as a flow's own. It is tagged `flow` = NAME."""
    with open_store() as store:
        run = Run(store, store.create(name, {"flow": name, "mlflow.source.name": f"edentts flow {name}"}))
        with run.running():
            yield run
            run.finish()

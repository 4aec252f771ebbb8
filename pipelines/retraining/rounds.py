"""A round trains the current voice on one batch. It is a side project, whose `dvc repro` rebuilds its candidate."""

import json
import math
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from edentts.model.errors import InputError, require
from edentts.model.voice_folder import StoredVoice, voice_digest, write_voice
from edentts.pipelines.retraining.batches import Batch
from edentts.pipelines.side_project import make_side_project, settings_for_a_side_project
from edentts.stages import paths
from edentts.stages.champion import batches_in, crown, voice_lock
from edentts.stages.params import Params
from edentts.stages.starting_voice import require_same_shape
from edentts.stages.tracking import Run

ROUNDS = paths.RETRAINING / "rounds"
START, RESULT = Path("start"), Path("result")


class Round:
    def __init__(self, batch: Batch, params: Params) -> None:
        self.batch, self._params = batch, params
        with voice_lock():
            current = StoredVoice(paths.VOICE)
            require_same_shape(current, params)
            self.folder = ROUNDS / f"{voice_digest(paths.VOICE)[:8]}-{batch.digest[:8]}"
            current.copy_to(self.folder / START)
        earlier = batches_in(self.folder / START)
        earlier.pop(batch.speaker, None)
        self.batches = earlier | {batch.speaker: batch.digest}

    def prepare(self) -> None:
        make_side_project(self.folder, self._settings(), built_like=Path.cwd())

    def _settings(self) -> Any:
        settings, shares = settings_for_a_side_project(), self._params.retrain
        for batch in map(Batch, self.batches, self.batches.values()):
            require(
                batch.keep_copy(),
                f"{batch.copy} is gone and {batch.folder} has changed, so {batch.speaker} cannot be replayed; "
                "restore one of them, or go back to a voice without that speaker: edentts rollback",
            )
            settings["corpus"]["sources"].append(str(batch.copy.absolute()))
        settings["start"] = str(START)
        preset = settings["presets"][settings["preset"]]
        for training in (preset[model]["training"] for model in ("acoustic", "vocoder") if preset[model]):
            training["steps"] = math.ceil(training["steps"] * shares.steps_share)
            training["learning_rate"] = float(f"{training['learning_rate'] * shares.learning_rate_share:.3g}")
        preset.update(previews=1, max_wer=None)  # the gate is stricter
        return settings

    def evaluation(self) -> dict[str, Any]:
        return json.loads((self.folder / paths.EVALUATION).read_bytes())

    def promote(self, run: Run) -> None:
        candidate = StoredVoice(self.folder / paths.CANDIDATE)
        history = {"batches": self.batches, "started_from": voice_digest(self.folder / START)}
        card = replace(candidate.card, provenance=candidate.card.provenance | history)
        write_voice(self.folder / RESULT, card, candidate.parts())
        with voice_lock():
            if voice_digest(paths.VOICE) != history["started_from"]:
                raise InputError(f"{paths.VOICE}/ was replaced during training, and stays; run this again")
            crown(self.folder / RESULT, self._params.name, run)

    def tidy(self) -> None:
        """What goes is in DVC's cache."""
        for bulk in (paths.FEATURES.parent, paths.CANDIDATE.parent, paths.VOICE, paths.CHECKPOINTS, RESULT):
            shutil.rmtree(self.folder / bulk, ignore_errors=True)

"""Putting an earlier voice back in use."""

from pathlib import Path
from tempfile import TemporaryDirectory

from edentts.model.errors import InputError, require
from edentts.model.voice_folder import StoredVoice
from edentts.pipelines.retraining.batches import Batch
from edentts.stages import paths
from edentts.stages.champion import batches_in, keep_current, voice_lock
from edentts.stages.tracking import open_run
from edentts.stages.tracking.registry import Registry


def roll_back(name: str | None, number: int | None) -> list[str]:
    """To the version `number`, or else to the one that the current voice replaced. Returns what to tell the user."""
    if not name:
        raise InputError(f"{paths.PARAMS}: name is null, so no voice is registered; give the voice a name")
    with voice_lock(), open_run("rollback") as run, TemporaryDirectory() as scratch:
        registry = Registry(run.store, name)
        current = keep_current(registry, run)
        wanted = number if number is not None else current and current.tags.get("replaced")
        require(
            wanted is not None,
            "this voice replaced no other; to take one from `edentts ui`, use --to VERSION",
        )
        version, folder = registry.fetch(None, str(wanted), Path(scratch))
        stored, lines = StoredVoice(folder), [f"{paths.VOICE}/ and the champion are now version {wanted} of {name}"]
        stored.parts()  # a damaged version must not take the alias
        run.log_params({"from": current and current.version, "to": wanted})
        # Going on to a newer build is no verdict on the batches, which it should learn in its turn.
        is_back = current and int(version.version) < int(current.version)
        if is_back:
            for speaker, digest in sorted(batches_in(paths.VOICE).items() - batches_in(folder).items()):
                (batch := Batch(speaker, digest)).refuse("the voice that learned from it was rolled back")
                lines.append(
                    f"{batch.folder} is left out of retraining until it changes, or {batch.refusal} is deleted"
                )
        for batch in map(Batch, (learned := batches_in(folder)), learned.values()):
            batch.refusal.unlink(missing_ok=True)
        registry.crown(version, None if is_back else current)
        stored.copy_to(paths.VOICE)
    return lines

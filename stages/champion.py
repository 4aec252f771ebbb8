"""The voice in use: `voice/`, and the registered version with the champion alias.

The alias moves first and the folder last, so whatever was stopped between the two is finished by running it again.
"""

from pathlib import Path
from typing import Any

from filelock import FileLock

from edentts.model.errors import InputError
from edentts.model.voice_folder import StoredVoice
from edentts.stages import paths
from edentts.stages.tracking import Run
from edentts.stages.tracking.registry import Registry


def voice_lock() -> FileLock:
    return FileLock(paths.VOICE_LOCK.resolve(), is_singleton=True)


def batches_in(folder: Path) -> dict[str, str]:
    """For each folder under `incoming/` that the voice has learned from, the digest that it had."""
    return StoredVoice(folder).card.provenance.get("batches", {})


def _is_whole(folder: Path) -> bool:
    try:
        return bool(StoredVoice(folder).parts())
    except InputError:
        return False


def keep_current(registry: Registry, run: Run) -> Any:
    """The version that `voice/` holds. A voice that was put there by hand is registered now, so that it is not lost."""
    return registry.add(paths.VOICE, run, "replaced_voice") if _is_whole(paths.VOICE) else None


def crown(folder: Path, name: str | None, run: Run) -> None:
    with voice_lock():
        if name:
            registry = Registry(run.store, name)
            replaced = keep_current(registry, run)
            registry.crown(registry.add(folder, run), replaced)
        StoredVoice(folder).copy_to(paths.VOICE)


def publish_build(name: str | None, run: Run) -> str | None:
    """Returns why the candidate is not put to use, if it is not."""
    with voice_lock():
        if not (name and _is_whole(paths.VOICE) and batches_in(paths.VOICE)):
            crown(paths.CANDIDATE, name, run)
            return None
        version = Registry(run.store, name).add(paths.CANDIDATE, run).version
        return (
            f"{paths.VOICE}/ has learned from {paths.INCOMING}/ and this build has not, so it stays. "
            f"To use the build, run: edentts rollback --to {version} && edentts flow retrain"
        )

"""Replaces `voice/` with a new candidate that passes its check, and closes the build.

It runs every time, because DVC can restore an old candidate from its cache without running anything.
"""

import json

from filelock import FileLock

from edentts.model.errors import InputError
from edentts.model.files import replacing
from edentts.model.voice_folder import CARD
from edentts.stages import paths
from edentts.stages.diagnosis import likely_cause
from edentts.stages.digests import path_digest
from edentts.stages.exits import plain_errors
from edentts.stages.graph import checkpoint_path
from edentts.stages.params import Params, load_params


def _is_published() -> bool:
    """Asks which candidate was last published, not what `voice/` holds, so that a voice put there by hand stays."""
    last = paths.PUBLISHED.read_text(encoding="utf-8") if paths.PUBLISHED.exists() else None
    return last == path_digest(paths.CANDIDATE) and (paths.VOICE / CARD).exists()


def _faults() -> list[str]:
    return json.loads(paths.EVALUATION.read_bytes()).get("faults", [])


def _babbles(params: Params) -> bool:
    limit = params.chosen.max_wer
    return limit is not None and json.loads(paths.EVALUATION.read_bytes())["voice"]["wer"] > limit


def _publish(params: Params) -> None:
    # Imported late: with nothing to do, this stage returns at once.
    import pandas as pd

    from edentts.stages.champion import publish_build
    from edentts.stages.tracking import open_build

    evaluation, corpus = (json.loads(path.read_bytes()) for path in (paths.EVALUATION, paths.CORPUS_METRICS))
    acoustic, vocoder = (pd.read_csv(path).iloc[-1] for path in (paths.ACOUSTIC_CURVES, paths.VOCODER_CURVES))
    with open_build(params) as build:
        build.link_stages()
        losses = {
            "acoustic": acoustic.filter(like="val_").to_dict(),
            "vocoder": vocoder.filter(like="val_").dropna().to_dict(),
        }
        faults = evaluation.pop("faults", [])
        build.log_metrics({**evaluation, **losses, "corpus": corpus})
        build.log_path(paths.EVALUATION.parent, "metrics")
        build.log_path(paths.CANDIDATE, "voice")
        wer, limit = evaluation["voice"]["wer"], params.chosen.max_wer
        if faults:
            build.set_tag("faults", "; ".join(faults))
            raise InputError(f"{'; '.join(faults)}. So {paths.VOICE}/ is as it was")
        if _babbles(params):
            cause = likely_cause(
                params, evaluation, corpus["minutes"], acoustic.get("val_forward_sum_loss", 0), vocoder.val_mel_loss
            )
            build.set_tag("likely_cause", cause)
            raise InputError(
                f"the new voice is unintelligible (WER {wer:.0f}%, limit {limit:g}%), so {paths.VOICE}/ is as it was. "
                f"Likely cause: {cause}"
            )
        if not _is_published():
            kept = publish_build(params.name, build)
            with replacing(paths.PUBLISHED) as scratch:
                scratch.write_text(path_digest(paths.CANDIDATE), encoding="utf-8")
            print(kept or f'The voice is in {paths.VOICE}/ (WER {wer:.1f}%). Try: edentts say "Hello." -o hello.wav')
        for stage in ("train_acoustic", "train_vocoder"):
            checkpoint_path(stage).unlink(missing_ok=True)
        build.finish()


if __name__ == "__main__":
    with plain_errors(), FileLock(paths.LOCK):
        settings = load_params()
        if paths.OPEN_BUILD.exists() or _babbles(settings) or _faults() or not _is_published():
            _publish(settings)

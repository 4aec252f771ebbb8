"""What scoring models make of a study's clips, until listeners have rated them."""

import json
from pathlib import Path

from tqdm import tqdm

from edentts.model.audio.recording import read_mono
from edentts.model.files import replacing
from edentts.model.scoring import RATE, Transcriber, error_rates, predicted_mos, prepare
from edentts.stages.listening.study import Key, clip_file
from edentts.stages.tables import write_json

PREDICTED = "predicted.json"


def predict(study: Path, key: Key, recognizer: str) -> dict[str, dict[str, float]]:
    """Scored once, since a study's clips never change."""
    if not (study / PREDICTED).exists():
        transcriber, figures = Transcriber(recognizer, key.language), {}
        for system, clips in tqdm(key.clips.items(), desc="predict scores", unit=" systems", mininterval=2):
            prepared = [prepare(read_mono(clip_file(study, clip), RATE), RATE) for clip in clips]
            heard = list(map(transcriber.transcribe, prepared))
            errors = error_rates([each.text for each in key.sentences], heard, key.language)
            figures[system] = {"predicted_mos": predicted_mos(prepared), "predicted_wer": errors["wer"]}
        with replacing(study / PREDICTED) as scratch:
            write_json(scratch, figures)
    return json.loads((study / PREDICTED).read_bytes())

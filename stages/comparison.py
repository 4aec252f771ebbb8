"""Scores every speaker of a candidate beside the voice that it went on from."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from edentts.model.audio.pitch import rough_pitch
from edentts.model.audio.store import FeatureStore
from edentts.model.errors import InputError, require
from edentts.model.scoring import Transcriber, error_rates, predicted_mos, prepare, word_errors, words
from edentts.model.text.normalize import normalize
from edentts.model.voice import Voice
from edentts.stages import gate
from edentts.stages.corpus.sources import STARTER_SENTENCES
from edentts.stages.params import Params
from edentts.stages.tracking import Run

RECORDINGS_HEARD = 12


def metric_names(speakers: Sequence[str]) -> dict[str, str]:
    """MLflow allows few characters in the name of a metric."""
    names: dict[str, str] = {}
    for speaker in speakers:
        name = re.sub(r"[^\w -]", "_", speaker)[:200]
        while name in names.values():
            name += "_"
        names[speaker] = name
    return names


def _held_out_text(clips: pd.DataFrame, params: Params) -> list[str]:
    """In English, the starter sentences make up for a corpus that holds out too few."""
    count, language = params.retrain.gate.sentences, params.text.language
    texts = list(dict.fromkeys(clips.spoken[clips.split.isin(["test", "validation"])]))[:count]
    if len(texts) < count and params.front_end.is_english:
        known = {words(text, language) for text in set(clips.spoken)}
        spare = STARTER_SENTENCES.read_text(encoding="utf-8").splitlines()
        texts += [normalize(text, params.front_end) for text in spare if words(text) not in known][: count - len(texts)]
    require(
        len(texts) >= gate.FEWEST_SENTENCES,
        f"{len(texts)} held-out sentences are too few to judge a voice by; record more, or raise corpus.test_share",
    )
    return texts


def _pitch_hz(voice: Voice, waveforms: list[np.ndarray]) -> float:
    try:
        return float(np.median(rough_pitch(np.concatenate(waveforms), voice.card.mel)[2]))
    except InputError:
        return 1.0  # nothing is voiced, which is as far from any speaker as can be


def _hear(voice: Voice, speaker: str, texts: list[str], transcriber: Transcriber) -> gate.Hearing:
    waveforms = [voice.synthesize(text, speaker).samples for text in texts]
    prepared = [prepare(samples, voice.sample_rate) for samples in waveforms]
    heard = [transcriber.transcribe(each) for each in tqdm(prepared, desc=f"score {speaker}", mininterval=2)]
    errors, counts = word_errors(texts, heard, voice.card.text.language)
    return gate.Hearing(errors, counts, predicted_mos(prepared), _pitch_hz(voice, waveforms))


def _figures(hearing: gate.Hearing) -> dict[str, float]:
    return {name: round(getattr(hearing, name), 2) for name in ("wer", "predicted_mos", "pitch_hz")}


def compare(
    voice: Voice, start: Voice, clips: pd.DataFrame, store: FeatureStore, params: Params, run: Run
) -> dict[str, Any]:
    texts, language, new = _held_out_text(clips, params), params.text.language, clips[clips.new]
    transcriber = Transcriber(params.evaluation.recognizer, language)
    now, before = ({name: _hear(each, name, texts, transcriber) for name in each.speakers} for each in (voice, start))
    unlearned = [f"no usable training clip is by {name}" for name in sorted(set(new.speaker) - set(now))]
    sample, recordings_wer = new.head(RECORDINGS_HEARD), 0.0  # they are in hash order
    if len(sample):
        waveforms = (store.samples(store.rows(recording)) for recording in sample.recording)
        heard = [transcriber.transcribe(prepare(samples, voice.sample_rate)) for samples in waveforms]
        recordings_wer = error_rates(list(sample.spoken), heard, language)["wer"]
    names = metric_names(voice.speakers)
    for number, speaker in enumerate(voice.speakers):
        run.log_speech(voice.synthesize(texts[0], speaker), f"samples/synthetic_{number}_{names[speaker][:50]}.wav")
    run.set_tag("recognizer", transcriber.name)
    return {
        "sentences": len(texts),
        "voice": {"wer": round(float(np.mean([each.wer for each in now.values()])), 2)},
        "recordings": {"wer": round(recordings_wer, 2)},
        "speakers": {names[speaker]: _figures(each) for speaker, each in now.items()},
        "speakers_before": {names[speaker]: _figures(each) for speaker, each in before.items()},
        "faults": unlearned + gate.faults(now, before, recordings_wer, params.retrain.gate),
    }

"""Scores the candidate on held-out sentences, beside their recordings or the voice that it went on from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from edentts.model.audio.store import FeatureStore
from edentts.model.errors import require
from edentts.model.scoring import Transcriber, error_rates, predicted_mos, prepare
from edentts.model.training.hardware import tune_process
from edentts.model.voice import Voice
from edentts.stages import paths
from edentts.stages.comparison import compare, metric_names
from edentts.stages.params import Params
from edentts.stages.runner import run_stage
from edentts.stages.starting_voice import starting_voice
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run

SAMPLES = 5


def wer_by_speaker(transcripts: pd.DataFrame, language: str) -> dict[str, float]:
    names = metric_names(sorted(set(transcripts.speaker)))
    return {
        names[str(speaker)]: round(error_rates(list(own.spoken), list(own.heard_from_voice), language)["wer"], 2)
        for speaker, own in transcripts.groupby("speaker")
    }


def _load(folder: Path) -> Voice:
    """Without its lexicon, which the sentences have been through once already."""
    voice = Voice.load(folder)
    voice.card = replace(voice.card, text=replace(voice.card.text, lexicon=None))
    return voice


def _beside_recordings(
    voice: Voice, clips: pd.DataFrame, store: FeatureStore, params: Params, run: Run
) -> dict[str, Any]:
    clips = clips[(clips.split == "test") & clips.speaker.isin(voice.speakers)]
    require(len(clips) > 0, "no test sentence is by a speaker whom the voice has; record more")
    # Speakers take turns, so that each is heard.
    turns = clips.assign(turn=clips.groupby("speaker").cumcount())
    clips = turns.sort_values("turn", kind="stable").head(params.chosen.test_sentences)

    spoken = [voice.synthesize(clip.spoken, clip.speaker) for clip in clips.itertuples()]
    for number, audio in enumerate(spoken[:SAMPLES], 1):
        run.log_speech(audio, f"samples/synthetic_{number}.wav")
    systems = {
        "voice": [audio.samples for audio in spoken],
        "recordings": [store.samples(store.rows(recording)) for recording in clips.recording],
    }
    language = voice.card.text.language
    transcriber = Transcriber(params.evaluation.recognizer, language)
    run.set_tag("recognizer", transcriber.name)
    metrics: dict[str, Any] = {"sentences": len(clips)}
    transcripts = clips[["speaker", "spoken"]]
    for system, waveforms in systems.items():
        prepared = [prepare(samples, voice.sample_rate) for samples in waveforms]
        heard = [transcriber.transcribe(each) for each in tqdm(prepared, desc=f"score the {system}", mininterval=2)]
        figures = error_rates(list(clips.spoken), heard, language) | {"predicted_mos": predicted_mos(prepared)}
        metrics[system] = {name: round(value, 2) for name, value in figures.items()}
        transcripts[f"heard_from_{system}"] = heard
    if len(voice.speakers) > 1:
        metrics["wer_by_speaker"] = wer_by_speaker(transcripts, language)
    run.log_text(transcripts.to_json(orient="records", indent=2, force_ascii=False), "transcripts.json")
    return metrics


def evaluate(params: Params, run: Run) -> None:
    tune_process()
    voice, store, clips = _load(paths.CANDIDATE), FeatureStore(paths.FEATURES), read_table(paths.EXAMPLES)
    if params.start:
        metrics = compare(voice, _load(starting_voice(params).folder), clips, store, params, run)
    else:
        metrics = _beside_recordings(voice, clips, store, params, run)
    write_json(paths.EVALUATION, metrics)
    run.log_metrics({name: value for name, value in metrics.items() if name != "faults"})


if __name__ == "__main__":
    run_stage("evaluate", evaluate)

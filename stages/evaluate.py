"""Scores the candidate on held-out sentences, beside the recordings of the same sentences."""

from tqdm import tqdm

from edentts.model.audio.store import FeatureStore
from edentts.model.errors import require
from edentts.model.scoring import Transcriber, error_rates, predicted_mos, prepare, words
from edentts.model.training.hardware import tune_process
from edentts.model.voice import Voice
from edentts.stages import paths
from edentts.stages.params import Params
from edentts.stages.runner import run_stage
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run

SAMPLES = 5


def evaluate(params: Params, run: Run) -> None:
    tune_process()
    voice, store, clips = Voice.load(paths.CANDIDATE), FeatureStore(paths.FEATURES), read_table(paths.EXAMPLES)
    clips = clips[(clips.split == "test") & clips.speaker.isin(voice.speakers) & (clips.spoken.map(words) != "")]
    require(len(clips) > 0, "no test sentence is in English and by a speaker whom the voice has; record more")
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
    transcriber = Transcriber(params.evaluation.recognizer)
    metrics: dict[str, object] = {"sentences": len(clips)}
    transcripts = clips[["speaker", "spoken"]]
    for system, waveforms in systems.items():
        prepared = [prepare(samples, voice.sample_rate) for samples in waveforms]
        heard = [transcriber.transcribe(each) for each in tqdm(prepared, desc=f"score the {system}", mininterval=2)]
        figures = error_rates(list(clips.spoken), heard) | {"predicted_mos": predicted_mos(prepared)}
        metrics[system] = {name: round(value, 2) for name, value in figures.items()}
        transcripts[f"heard_from_{system}"] = heard
    write_json(paths.EVALUATION, metrics)
    run.log_metrics(metrics)
    run.log_text(transcripts.to_json(orient="records", indent=2, force_ascii=False), "transcripts.json")


if __name__ == "__main__":
    run_stage("evaluate", evaluate)

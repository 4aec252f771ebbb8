"""Second opinions on a project's candidate: Whisper, DNSMOS, and how much its pitch and durations vary.

Usage, in the project: python -m edentts.benchmarks.naturalness SENTENCES [--recognizer NAME]
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from edentts.model.audio.config import MelConfig
from edentts.model.audio.pitch import voiced_pitch
from edentts.model.audio.store import FeatureStore
from edentts.model.eden.batches import collate
from edentts.model.eden.energy import EnergyWeights
from edentts.model.scoring import Transcriber, error_rates, predicted_mos, prepare
from edentts.model.speaking.models import load_models
from edentts.model.voice import Voice
from edentts.model.voice_folder import StoredVoice
from edentts.stages import paths
from edentts.stages.examples import encode_examples
from edentts.stages.tables import read_table


def _pitch_spread(waveforms: Iterable[np.ndarray], mel: MelConfig) -> float:
    """The standard deviation within a sentence, in semitones."""
    return float(np.mean([12 * np.log2(voiced_pitch(samples, mel)[1]).std() for samples in waveforms]))


@torch.no_grad()
def spreads(voice: Voice) -> dict[str, float]:
    """On the held-out clips. The recordings' durations are the aligner's."""
    stored, store, clips = StoredVoice(paths.CANDIDATE), FeatureStore(paths.FEATURES), read_table(paths.EXAMPLES)
    card, energy = stored.card, EnergyWeights.load(paths.ENERGY_WEIGHTS)
    clips = clips[clips.split.isin(["test", "validation"]) & clips.speaker.isin(card.speakers)]
    model, pairs = load_models(card, stored.read("weights"))[0], []
    for example in encode_examples(clips, card.symbols, card.speakers):
        batch = collate([example], [example], store, energy, card.acoustic.frames_per_step)
        output = model(batch)
        pairs.append(torch.stack([output.predicted_log_durations.expm1(), output.durations], 2)[batch.token_mask])
    step_ms = 1000 * card.acoustic.frames_per_step * card.mel.hop / card.mel.sample_rate
    predicted, aligned = (step_ms * torch.cat(pairs).std(0)).tolist()
    spoken = (voice.synthesize(clip.spoken, clip.speaker).samples for clip in clips.itertuples())
    recorded = (store.samples(store.rows(recording)) for recording in clips.recording)
    return {
        "pitch_semitones": _pitch_spread(spoken, card.mel),
        "recordings_pitch_semitones": _pitch_spread(recorded, card.mel),
        "duration_ms": predicted,
        "recordings_duration_ms": aligned,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--recognizer", default="openai/whisper-base")
    arguments = parser.parse_args()
    voice = Voice.load(paths.CANDIDATE)
    said = [line for line in arguments.sentences.read_text(encoding="utf-8").splitlines() if line.strip()]
    prepared = [prepare(voice.synthesize(line).samples, voice.sample_rate) for line in said]
    transcriber = Transcriber(arguments.recognizer, language := voice.card.text.language)
    figures = error_rates(said, list(map(transcriber.transcribe, prepared)), language)
    figures |= {"predicted_mos": predicted_mos(prepared), **spreads(voice)}
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()

"""Ranks the clips whose text probably does not match their audio, by the trained aligner."""

import base64
import html
import io

import numpy as np
import pandas as pd
import soundfile

from edentts.model.audio.store import FeatureStore
from edentts.model.eden.energy import EnergyWeights
from edentts.model.eden.mismatch import mismatches
from edentts.model.eden.task import EdenTask
from edentts.model.speaking.models import load_models
from edentts.model.training.hardware import pick_device, tune_process
from edentts.model.voice_folder import StoredVoice
from edentts.stages import paths
from edentts.stages.examples import encode_examples
from edentts.stages.params import Params
from edentts.stages.runner import run_stage
from edentts.stages.tables import read_table, write_table
from edentts.stages.tracking import Run

SHOWN = 50
UNUSUAL = 0.25  # nats a step above the speaker's median
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Suspect transcripts</title>
<meta name="viewport" content="width=device-width">
<style>body{{font:15px system-ui;margin:1em;background:#fff}}td,th{{padding:.3em .6em;text-align:left}}
tr:nth-child(even){{background:#f3f3f3}}small{{color:#555;overflow-wrap:anywhere}}</style>
<h1>Suspect transcripts</h1><p>Worst first. A score over {unusual} is unusual for its speaker. Correct or remove the
lines that are wrong, and run <code>dvc repro</code> again.</p>
<table><tr><th>#<th>Score<th>Audio<th>Transcript</tr>{rows}</table></html>
"""


def _player(samples: np.ndarray, sample_rate: int) -> str:
    soundfile.write(mp3 := io.BytesIO(), samples, sample_rate, format="MP3")
    encoded = base64.b64encode(mp3.getvalue()).decode()
    return f'<audio controls preload="none" src="data:audio/mpeg;base64,{encoded}"></audio>'


def _page(clips: pd.DataFrame, store: FeatureStore) -> str:
    rows = [
        f"<tr><td>{rank}<td>{'set aside for its length' if np.isnan(clip.score) else clip.score}"
        f"<td>{_player(store.samples(store.rows(clip.recording)), store.config.sample_rate)}"
        f"<td>{html.escape(clip.spoken)}<br><small>{html.escape(f'{clip.speaker}: {clip.name}')}</small></tr>\n"
        for rank, clip in enumerate(clips.itertuples(), 1)
    ]
    return PAGE.format(unusual=UNUSUAL, rows="".join(rows))


def review(params: Params, run: Run) -> None:
    tune_process()
    stored = StoredVoice(paths.CANDIDATE)
    card, weights = stored.card, stored.read("weights")
    store, settings, used = FeatureStore(paths.FEATURES), params.chosen.acoustic, read_table(paths.EXAMPLES)
    used = used[used.speaker.isin(card.speakers)]
    energy = EnergyWeights.load(paths.ENERGY_WEIGHTS)
    task = EdenTask(load_models(card, weights)[0], store, energy, [], [], settings.loss, settings.training)
    examples = encode_examples(used, card.symbols, card.speakers)
    costs = pd.Series(mismatches(task, examples, pick_device(params.hardware)), used.index)
    used["score"] = (costs - costs.groupby(used.speaker).transform("median")).round(3)

    clips, key = read_table(paths.TEXT), ["recording", "speaker", "tokens"]
    clips = clips[clips.recording.isin(store.frames) & clips.speaker.isin(card.speakers)]
    clips = clips.merge(used[[*key, "score"]].drop_duplicates(key), how="left", on=key)
    clips = clips.sort_values("score", ascending=False, na_position="first", kind="stable")
    write_table(paths.SUSPECTS, clips[["name", "speaker", "score", "spoken"]])
    paths.SUSPECTS_PAGE.write_text(_page(clips.head(SHOWN), store), encoding="utf-8")
    unusual = int((clips.score > UNUSUAL).sum())
    run.log_metrics({"suspect_clips": unusual})
    for path in (paths.SUSPECTS, paths.SUSPECTS_PAGE):
        run.log_path(path)
    if unusual:
        print(f"{unusual} of {len(clips)} transcripts may not match their audio; listen in {paths.SUSPECTS_PAGE}")


if __name__ == "__main__":
    run_stage("review", review)

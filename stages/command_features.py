"""Prepares the commands as the paper does, and draws its pictures of them."""

import pandas as pd

from edentts.model.audio.extraction import update_store
from edentts.model.audio.shards import read_shards
from edentts.model.audio.store import FeatureStore
from edentts.model.errors import InputError, require
from edentts.model.recognizer.clips import command_features
from edentts.model.recognizer.config import MEL
from edentts.stages import paths
from edentts.stages.commands.layout import commands_folder
from edentts.stages.commands.pictures import draw_clip, draw_corpus
from edentts.stages.params import Params
from edentts.stages.runner import run_lone_stage
from edentts.stages.stores import forget_other_recipes, report_update
from edentts.stages.tables import read_table, write_table
from edentts.stages.tracking import Run


def _long_enough(clips: pd.DataFrame, min_seconds: float) -> pd.DataFrame:
    kept = clips[(clips.split != "train") | (clips.seconds >= min_seconds)]
    for split in ("test", "validation"):
        require((kept.split == split).any(), f"no usable clip is left for the {split} list; add more")
    for word in sorted(set(clips.word) - set(kept.word[kept.split == "train"])):
        is_short = ((clips.word == word) & (clips.split == "train")).any()
        remedy = f"all are under {min_seconds:g} s, so lower commands.min_seconds" if is_short else "add more"
        raise InputError(f"{word!r} has no training clip; {remedy}")
    return kept


def prepare(params: Params, run: Run) -> None:
    settings, clips, store = params.recognition, read_table(paths.COMMANDS), paths.COMMAND_FEATURES
    folder = commands_folder(settings.source)
    files = {row.recording: folder / row.name for row in clips.itertuples()}
    unrelated = [paths.COMMANDS.as_posix(), "commands.min_seconds"]
    forget_other_recipes("command_features", store, paths.COMMAND_FEATURES_RECIPE, unrelated)
    report_update(update_store(store, files, MEL, None, command_features), store, files, run)
    seconds = {name: entry["file_seconds"] for shard in read_shards(store, MEL) for name, entry in shard.clips.items()}
    clips = clips.assign(seconds=clips.recording.map(seconds)).dropna()
    kept = _long_enough(clips, settings.min_seconds)
    write_table(paths.COMMAND_EXAMPLES, kept[["recording", "word", "split"]])

    if dropped := len(clips) - len(kept):
        print(f"Dropped {dropped} training clips under {settings.min_seconds:g} s (commands.min_seconds)")
    run.log_metrics({"clips": kept.split.value_counts().to_dict(), "clips_too_short": dropped})
    run.log_figure(draw_corpus(clips), "corpus.png")
    shown = kept[kept.split == "train"].iloc[0]
    run.log_figure(draw_clip(shown.word, FeatureStore(store).features(shown.recording)), "clip.png")


if __name__ == "__main__":
    run_lone_stage("command_features", prepare)

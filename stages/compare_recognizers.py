"""Scores the four recognizers on the test list: the paper's Table 1, with intervals and pictures."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from edentts.model.audio.store import FeatureStore
from edentts.model.recognizer.config import VARIANTS
from edentts.model.recognizer.folder import best_in, read_card, read_network
from edentts.model.recognizer.task import read_mels
from edentts.stages import paths
from edentts.stages.commands.examples import Marks, commands_of, mark
from edentts.stages.commands.pictures import draw_attention, draw_confusions
from edentts.stages.graph import checkpoint_path
from edentts.stages.params import Params
from edentts.stages.runner import run_lone_stage
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import Run

WORDS_SHOWN = 5


def figures_of(marks: Marks, words: list[str]) -> dict[str, float]:
    """In percent, with Wilson's 95% interval."""
    interval = binomtest(int((marks.heard == marks.labels).sum()), len(marks.labels)).proportion_ci(method="wilson")
    figures = {"accuracy": marks.accuracy, "low": 100 * interval.low, "high": 100 * interval.high}
    if marks.spelled:
        figures["greedy_accuracy"] = 100 * np.mean(np.array(marks.spelled) == np.array(words)[marks.labels])
    return {name: round(float(value), 2) for name, value in figures.items()}


def _confusions(marks: Marks, words: list[str]) -> pd.DataFrame:
    counts = np.zeros((len(words), len(words)), int)
    np.add.at(counts, (marks.labels, marks.heard), 1)
    return pd.DataFrame(counts[1:], words[1:], ["(silence)", *words[1:]])


def compare(params: Params, run: Run) -> None:
    store, clips = FeatureStore(paths.COMMAND_FEATURES), read_table(paths.COMMAND_EXAMPLES)
    shown = clips[clips.split == "test"].drop_duplicates("word").head(WORDS_SHOWN)
    mels, table, looks = read_mels(store, list(shown.recording)), {}, {}
    for name in map(str, VARIANTS):
        network = read_network(paths.RECOGNIZERS / name, card := read_card(paths.RECOGNIZERS / name))
        marks = mark(network, store, commands_of(clips, "test", network))
        table[name] = figures_of(marks, network.words) | {"validation_accuracy": card.validation_accuracy}
        looks[name] = network.hear(mels).attention.numpy()
        run.log_figure(draw_confusions(name, _confusions(marks, network.words)), f"confusions/{name}.png")
    write_json(paths.RECOGNIZER_METRICS, table)
    text = pd.DataFrame(table).T.to_string(na_rep="")
    print(f"Accuracy in percent on {(clips.split == 'test').sum()} test clips, with 95% intervals:\n{text}")
    print(f"`edentts recognize` uses {(best := best_in(paths.RECOGNIZERS).name)}, the best on the validation list")
    run.set_tag("best", best)
    run.log_metrics(table)
    run.log_text(text, "table_1.txt")
    run.log_figure(draw_attention(list(shown.word), mels.numpy(), looks), "attention.png")
    for variant in VARIANTS:
        checkpoint_path(f"train_recognizer@{variant}").unlink(missing_ok=True)


if __name__ == "__main__":
    run_lone_stage("compare_recognizers", compare)

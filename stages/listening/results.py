"""The paper's Table 1, paired comparisons and a plot; or, with too few listeners, predicted figures."""

from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from edentts.stages.listening.intervals import estimate, holm
from edentts.stages.listening.ratings import LeftOut, Ratings, screen
from edentts.stages.listening.study import RATINGS, RESULTS, ZIP, Key, read_key
from edentts.stages.params import Params
from edentts.stages.tables import write_json

FEWEST_LISTENERS = 2  # one has no spread to measure
REPORT, FIGURES, PLOT = "report.txt", "figures.json", "mos.png"


def _rated(key: Key, kept: list[Ratings]) -> dict[str, Any]:
    votes = {
        system: np.array([[ratings.scores[clip] for clip in clips] for ratings in kept])
        for system, clips in key.clips.items()
    }
    scores = {system: estimate(each) for system, each in votes.items()}
    ranked = sorted(scores, key=lambda system: -scores[system].mean)
    pairs = {(first, second): estimate(votes[first] - votes[second]) for first, second in combinations(ranked, 2)}
    adjusted = holm([pair.p for pair in pairs.values()])
    return {
        "systems": {system: {"mos": scores[system].mean, "margin": scores[system].margin} for system in ranked},
        "comparisons": [
            {"first": first, "second": second, "difference": pair.mean, "margin": pair.margin, "p": p}
            for ((first, second), pair), p in zip(pairs.items(), adjusted, strict=True)
        ],
    }


def _table(headings: list[str], rows: list[list[str]]) -> str:
    return pd.DataFrame(rows, columns=headings).to_string(index=False)


def _rated_text(key: Key, figures: dict[str, Any]) -> list[str]:
    scores = [[key.labels[name], "{mos:.2f} ± {margin:.2f}".format(**row)] for name, row in figures["systems"].items()]
    pairs = [
        [
            key.labels[pair["first"]],
            key.labels[pair["second"]],
            "{difference:+.2f} ± {margin:.2f}".format(**pair),
            "<0.001" if pair["p"] < 0.001 else f"{pair['p']:.3f}",
            "yes" if pair["p"] < 0.05 else "no",
        ]
        for pair in figures["comparisons"]
    ]
    return [
        f"MOS with 95% intervals, from {figures['listeners']} listeners and {len(key.sentences)} sentences",
        _table(["System", "MOS"], scores),
        "Paired comparisons. Each interval is for its own pair; p is Holm-adjusted for all of them",
        _table(["First", "Second", "Difference", "p", "Beyond noise"], pairs),
    ]


def _predicted_text(study: Path, key: Key, figures: dict[str, Any]) -> list[str]:
    rows = [
        [key.labels[name], f"{row['predicted_mos']:.2f}", f"{row['predicted_wer']:.1f}%"]
        for name, row in figures["systems"].items()
    ]
    return [
        f"Predicted by models, not rated by listeners: a MOS needs {FEWEST_LISTENERS} listeners who pass screening, "
        f"and has {figures['listeners']}",
        _table(["System", "Predicted MOS", "Predicted WER"], rows),
        f"Send out {study / ZIP}, put the ratings files in {study / RATINGS}, and run this again.",
    ]


def _left_out_text(left_out: list[LeftOut]) -> list[str]:
    lines = [f"  {each.file!r}{f' from {each.name!r}' if each.name else ''}: {each.reason}" for each in left_out]
    return ["\n".join(["Left out:", *lines])] if lines else []


def _plot(key: Key, figures: dict[str, Any]) -> Figure:
    table = pd.DataFrame(figures["systems"]).T.rename(key.labels)
    figure = Figure(figsize=(7, 1.2 + 0.45 * len(table)), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.errorbar(table.mos, table.index, xerr=table.margin, fmt="o", capsize=4)
    for label, mos in table.mos.items():
        axes.annotate(f"{mos:.2f}", (mos, label), (0, 7), textcoords="offset points", ha="center")
    title = f"{figures['listeners']} listeners, {len(key.sentences)} sentences"
    axes.set(xlim=(0.8, 5.2), ylim=(len(table) - 0.5, -0.7), xlabel="MOS, with 95% intervals", title=title)
    axes.grid(axis="x", alpha=0.3)
    return figure


def write_results(study: Path, params: Params) -> dict[str, Any]:
    """Returns the figures. The results folder holds nothing that cannot be made again."""
    key, folder = read_key(study), study / RESULTS
    kept, left_out = screen(study, key)
    figures = {"listeners": len(kept), "labels": key.labels, "left_out": list(map(asdict, left_out))}
    folder.mkdir(exist_ok=True)
    if len(kept) >= FEWEST_LISTENERS:
        figures |= _rated(key, kept)
        text = _rated_text(key, figures)
        _plot(key, figures).savefig(folder / PLOT)
    else:
        from edentts.stages.listening.predicted import predict  # ratings need no torch

        figures["systems"] = predict(study, key, params.evaluation.recognizer)
        text = _predicted_text(study, key, figures)
        (folder / PLOT).unlink(missing_ok=True)
    write_json(folder / FIGURES, figures)
    (folder / REPORT).write_text("\n\n".join(text + _left_out_text(left_out)) + "\n", encoding="utf-8")
    return figures

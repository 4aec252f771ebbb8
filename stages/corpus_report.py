"""The corpus report: as JSON and as text for `edentts check`, and with a picture for MLflow."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from edentts.stages.corpus.problem import Problem
from edentts.stages.findings import Findings

if TYPE_CHECKING:  # `edentts check` has no use for MLflow
    from edentts.stages.tracking import Run

Report = dict[str, Any]

PLOTS = {"length": ("seconds", "s"), "loudness": ("loudness_db", "dB")}
BINS, BARS = 30, " ▁▂▃▄▅▆▇█"
SPEAKERS_SHOWN, SHOWN_OF_A_KIND, KINDS_SHOWN, NOTES_SHOWN = 10, 5, 12, 6


def _totals(clips: pd.DataFrame) -> dict[str, Any]:
    return {"clips": len(clips), "seconds": round(float(clips.file_seconds.sum()), 2)}


def make_report(clips: pd.DataFrame, findings: Findings, notes: list[str]) -> Report:
    """`clips` are the usable ones, as `audit` gives them."""
    histograms = {name: np.histogram(clips[column].to_numpy(float), BINS) for name, (column, _) in PLOTS.items()}
    if paused := int((clips.pauses_cut > 0).sum()):
        notes = [*notes[:1], f"long silences are shortened in {paused} of the clips", *notes[1:]]
    return {
        **_totals(clips),
        "trimmed_seconds": round(float(clips.seconds.sum()), 2),
        "speakers": {speaker: _totals(own) for speaker, own in clips[["file_seconds"]].groupby(clips.speaker)},
        "problems": [
            {**problem._asdict(), "set_aside": problems is findings.set_aside}
            for problems in (findings.set_aside, findings.warnings)
            for problem in problems
        ],
        "notes": notes,
        "histograms": {
            name: {"edges": edges.round(2).tolist(), "clips": counts.tolist()}
            for name, (counts, edges) in histograms.items()
        },
    }


def _amount(totals: dict[str, Any]) -> str:
    seconds = totals["seconds"]
    length = f"{seconds / 3600:.2f} h" if seconds >= 3600 else f"{seconds / 60:.1f} min"
    return f"{totals['clips']:,} clip{'s' * (totals['clips'] != 1)}, {length}"


def _problem_lines(problems: list[dict[str, Any]]) -> Iterator[str]:
    """A few of each kind, so that one common fault does not hide a rare one."""
    kinds: dict[str, list[Problem]] = {}
    for each in problems:
        kind = " ".join(re.findall(r"[a-z]+", each["cause"])[:3])
        kinds.setdefault(kind, []).append(Problem(each["file"], each["line"], each["cause"]))
    shown = [problem for alike in list(kinds.values())[:KINDS_SHOWN] for problem in alike[:SHOWN_OF_A_KIND]]
    yield from (f"  {problem}" for problem in shown)
    if len(problems) > len(shown):
        yield f"  and {len(problems) - len(shown):,} more; the JSON report lists them all"


def describe(report: Report) -> str:
    speakers = sorted(report["speakers"].items(), key=lambda each: -each[1]["seconds"])
    lines = [f"Usable: {_amount(report)}", *(f"  {name}: {_amount(own)}" for name, own in speakers[:SPEAKERS_SHOWN])]
    if len(speakers) > SPEAKERS_SHOWN:
        lines.append(f"  and {len(speakers) - SPEAKERS_SHOWN:,} more speakers")
    for name, (_, unit) in PLOTS.items() if report["clips"] else ():
        counts, edges = report["histograms"][name]["clips"], report["histograms"][name]["edges"]
        bars = "".join(BARS[-(-count * (len(BARS) - 1) // max(counts))] for count in counts)
        lines.append(f"{name.capitalize():9}{edges[0]:6.1f} {bars} {edges[-1]:.1f} {unit}")
    lines += [f"Note: {note}" for note in report["notes"][:NOTES_SHOWN]]
    if len(report["notes"]) > NOTES_SHOWN:
        lines.append(f"  and {len(report['notes']) - NOTES_SHOWN:,} more notes")
    for title, aside in (("Set aside", True), ("Used, with a warning", False)):
        if problems := [each for each in report["problems"] if each["set_aside"] == aside]:
            lines += [f"{title}: {len(problems):,}", *_problem_lines(problems)]
    return "\n".join(lines if report["problems"] else [*lines, "No problems found."])


def log_corpus(run: "Run", report: Report) -> None:
    from matplotlib.figure import Figure

    run.log_text(json.dumps(report, indent=2), "corpus.json")
    run.log_text(describe(report), "corpus.txt")
    figure = Figure(figsize=(9, 3.5))
    panels = figure.subplots(1, len(PLOTS), gridspec_kw={"bottom": 0.15, "wspace": 0.3})
    for axes, (name, (_, unit)) in zip(panels, PLOTS.items(), strict=True):
        axes.stairs(report["histograms"][name]["clips"], report["histograms"][name]["edges"], fill=True)
        axes.set(xlabel=f"{name} ({unit})", ylabel="clips")
    run.log_figure(figure, "corpus.png")

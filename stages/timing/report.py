"""A benchmark's figures, as a table and as a picture."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

TITLES = {
    "real_time_factor": "Real-time factor",
    "first_audio_ms": "First audio (ms)",
    "peak_memory_mb": "Peak memory (MB)",
    "cold_start_seconds": "Cold start (s)",
    "mean_ms": "Text to mel (ms)",
}
NAMES = {"edentts": "edentts", "piper": "Piper"}


def tabulate(report: dict[str, Any]) -> pd.DataFrame:
    """A row for each figure and case, and a column for each system."""
    rows: dict[tuple[str, str], dict[str, float]] = {}
    for figure in ("real_time_factor", "first_audio_ms", "peak_memory_mb"):
        for setting, warm in report["warm"].items():
            for length in ("short", "long"):
                case = f"{setting.replace('_', ' ')}, {length}"
                rows[TITLES[figure], case] = {system: each[figure] for system, each in warm[length].items()}
    for length, seconds in report["cold_start_seconds"].items():
        rows[TITLES["cold_start_seconds"], length] = seconds
    for setting, warm in report["warm"].items():
        case = f"{setting.replace('_', ' ')}, {warm['text_to_mel']['speech_seconds']:.1f} s"
        rows[TITLES["mean_ms"], case] = {"edentts": warm["text_to_mel"]["mean_ms"]}
    return pd.DataFrame.from_dict(rows, orient="index").reindex(list(rows)).rename(columns=NAMES)


def plot(table: pd.DataFrame, hardware: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(13, 6.5), layout="constrained")
    *panels, spare = figure.subplots(2, 3).flat
    for axes, title in zip(panels, TITLES.values(), strict=True):
        table.loc[title].plot.barh(ax=axes, title=title, legend=False, width=0.8, color=["tab:blue", "darkgray"])
        for bars, (_, values) in zip(axes.containers, table.loc[title].items(), strict=True):
            axes.bar_label(bars, ["" if pd.isna(each) else f"{each:.4g}" for each in values], padding=3)
        axes.invert_yaxis()
        axes.margins(x=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    spare.axis("off")
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center", title="Less is better")
    figure.suptitle(", ".join(filter(None, [hardware["processor"], hardware["gpu"]])))
    return figure

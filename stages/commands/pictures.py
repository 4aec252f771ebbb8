"""Pictures of the commands, and of what the recognizers make of them."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from edentts.model.audio.shards import Features
from edentts.model.recognizer.config import MEL

SECOND = (0, 1)


def _plain(word: str) -> str:
    return word.replace("$", r"\$")  # or matplotlib would take it for mathematics


def draw_corpus(clips: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 4), layout="constrained")
    words, durations = figure.subplots(1, 2)
    counts = pd.crosstab(clips.word.map(_plain), clips.split)
    counts.plot.bar(ax=words, stacked=True, title="Clips for each label", xlabel="", ylabel="clips")
    words.legend(loc="upper center", ncols=3)
    words.margins(y=0.2)
    durations.hist(clips.seconds, 40, (0, max(clips.seconds.max(), 1)), log=True)
    durations.set(title="Durations", xlabel="seconds", ylabel="clips")
    return figure


def _show(axes: Axes, image: np.ndarray, top: float) -> None:
    axes.imshow(image, origin="lower", aspect="auto", interpolation="none", extent=(*SECOND, 0, top))


def draw_clip(word: str, clip: Features) -> Figure:
    figure = Figure(figsize=(8, 7), layout="constrained")
    waveform, spectrum, spectrogram = figure.subplots(3)
    waveform.plot(np.linspace(*SECOND, len(clip.samples)), clip.samples, linewidth=0.5)
    waveform.set(title=f"Waveform of “{_plain(word)}”", xlabel="seconds", xlim=SECOND)
    spectrum.magnitude_spectrum(clip.samples, Fs=MEL.sample_rate, linewidth=0.5)
    spectrum.set(title="Spectrum", xlabel="hertz", ylabel="magnitude")
    _show(spectrogram, clip.mel.T, MEL.bands)
    spectrogram.set(title="Log-mel spectrogram", xlabel="seconds", ylabel="band")
    return figure


def draw_attention(words: list[str], mels: np.ndarray, looks: dict[str, np.ndarray]) -> Figure:
    """A column for each word: its mel, and under it where each decoder step of each recognizer looks."""
    rows = {"mel": mels.transpose(0, 2, 1), **looks}
    figure = Figure(figsize=(1 + 2.4 * len(words), 1.5 * len(rows)), layout="constrained")
    grid = figure.subplots(len(rows), len(words), sharex=True, sharey="row", squeeze=False)
    for panels, (name, images) in zip(grid, rows.items(), strict=True):
        panels[0].set_ylabel(name if name == "mel" else f"{name}\nstep")
        for axes, image in zip(panels, images, strict=True):
            _show(axes, image, len(image))
    for top, bottom, word in zip(grid[0], grid[-1], words, strict=True):
        top.set_title(_plain(word))
        bottom.set_xlabel("seconds")
    return figure


def draw_confusions(name: str, counts: pd.DataFrame) -> Figure:
    side = min(2 + 0.45 * len(counts), 30)
    figure = Figure(figsize=(side + 0.5, side), layout="constrained")
    axes = figure.subplots()
    axes.imshow(np.log1p(counts), cmap="Blues", vmax=1.6 * np.log1p(counts.to_numpy().max()))
    for row, column in np.argwhere(counts.to_numpy()):
        axes.text(column, row, str(counts.iloc[row, column]), ha="center", va="center", fontsize=8)
    axes.set_xticks(range(counts.shape[1]), counts.columns.map(_plain), rotation=60)
    axes.set_yticks(range(len(counts)), counts.index.map(_plain))
    axes.set(title=name, xlabel="heard", ylabel="said")
    return figure

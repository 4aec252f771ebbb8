"""Pictures and sounds that show a build's progress in MLflow."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from edentts.model.audio.waveform import Audio
from edentts.stages.tracking import Run

if TYPE_CHECKING:  # the energy stage draws too, and has no use for torch
    from edentts.model.audio.store import FeatureStore
    from edentts.model.eden.task import EdenTask
    from edentts.model.vocoder.task import VocoderTask


def _panels(images: dict[str, np.ndarray]) -> Figure:
    figure = Figure(figsize=(8, 2.2 * len(images)), layout="constrained")
    for axes, (title, image) in zip(figure.subplots(len(images)), images.items(), strict=True):
        axes.imshow(image, origin="lower", aspect="auto", interpolation="none")
        axes.set_title(title)
    return figure


def _speech(samples: np.ndarray, store: "FeatureStore") -> Audio:
    return Audio(0.9 * samples / max(np.abs(samples).max(), 1e-6), store.config.sample_rate)


def log_acoustic(task: "EdenTask", run: Run, step: int) -> None:
    from edentts.model.audio.griffin_lim import griffin_lim
    from edentts.model.eden.alignment import log_attention
    from edentts.model.training.feeding import to_device

    example, store = task.validation[0], task.store
    batch = to_device(task.collate([example], [example]), task.model.symbol_table.weight.device)
    tokens, steps = len(example.tokens), int(batch.step_mask.sum())
    frames = steps * task.model.config.frames_per_step
    output = task.model(batch)
    spoken = task.model.speak(batch.tokens[:, :tokens], batch.speakers)[0][0].cpu().numpy().T
    figure_2 = {
        "(a) Energy weights": output.guidance.weights,
        "(b) Guided alignment": output.guidance.guided,
        "(c) Guided alignment without the weights": log_attention(output.guidance.energies, batch.token_mask).exp(),
        "(d) Monotonic alignment": output.monotonic,
    }
    images = {title: matrix[0, :tokens, :steps].cpu().numpy() for title, matrix in figure_2.items()}
    run.log_figure(_panels(images), f"alignment/step_{step:06}.png")
    mels = {"Recording": batch.mel, "Predicted, with the recording's timing": output.decoded.mels[-1]}
    images = {title: mel[0, :frames].cpu().numpy().T for title, mel in mels.items()}
    run.log_figure(_panels({**images, "Predicted from text alone": spoken}), f"mel/step_{step:06}.png")
    # Griffin-Lim is rough, but leaves this stage independent of the vocoder's.
    samples = griffin_lim(np.pad(spoken.T, ((4, 4), (0, 0)), "edge"), store.config)
    run.log_speech(_speech(samples, store), f"samples/synthetic_griffin_lim_step_{step:06}.wav")


def log_vocoder(task: "VocoderTask", recording: str, run: Run, step: int) -> None:
    import torch

    store, rows = task.store, task.store.rows(recording)
    inputs = [
        torch.from_numpy(each)[None].to(task.model.to_phase.device) for each in (store.mel(rows), store.log_pitch(rows))
    ]
    samples = task.model(*inputs)[0].cpu().numpy()
    run.log_speech(_speech(samples, store), f"samples/synthetic_vocoded_step_{step:06}.wav")

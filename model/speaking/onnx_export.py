"""Turns the two torch models into the ONNX graphs that speak on a CPU."""

import copy
import logging
import warnings

import torch
from torch import Tensor, nn

from edentts.model.eden.network import EdenTTS
from edentts.model.speaking.models import fold_weight_norm
from edentts.model.vocoder.fourier import MatrixFourier
from edentts.model.vocoder.hifigan import HifiGan
from edentts.model.vocoder.network import Vocoder

OPSET = 18
IR_VERSION = 9  # the runtimes that bundle their own ONNX Runtime lag behind


class _Speaking(nn.Module):
    def __init__(self, model: EdenTTS) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor, speakers: Tensor, scales: Tensor) -> tuple[Tensor, ...]:
        return self.model.speak(tokens, speakers, scales)


def _export(model: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> bytes:
    """The second axis of each input is free."""
    length = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=[{1: length} if tensor.ndim > 1 else None for tensor in inputs.values()],
            opset_version=OPSET,
            verbose=False,
        )
    assert program
    graph = program.model_proto
    graph.ir_version = IR_VERSION
    # The exporter notes each node's source lines, with their paths. A voice is passed around.
    for part in (graph.graph, *graph.graph.node, *graph.graph.input, *graph.graph.output, *graph.graph.initializer):
        del part.metadata_props[:]
    del graph.graph.value_info[:]
    return graph.SerializeToString()


def export_graphs(acoustic: EdenTTS, vocoder: Vocoder | HifiGan) -> dict[str, bytes]:
    fold_weight_norm(acoustic)
    if isinstance(vocoder, Vocoder):
        vocoder = copy.deepcopy(vocoder)
        vocoder.fourier = MatrixFourier(vocoder.mel.hop)
    text = {"tokens": torch.zeros(1, 23).long(), "speakers": torch.zeros(1).long(), "scales": torch.ones(1, 23)}
    frames = {"mel": torch.zeros(1, 37, acoustic.decoder.bands), "log_pitch": torch.full((1, 37), 5.0)}
    return {
        "acoustic": _export(_Speaking(acoustic), text, ["mel", "log_pitch", "durations"]),
        "vocoder": _export(vocoder, frames, ["samples"]),
    }

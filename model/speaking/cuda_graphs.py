"""A sentence is too little work to hide a GPU's launches, so they are recorded once for each shape and replayed."""

import threading
from collections.abc import Callable

import torch
from torch import Tensor

Tensors = tuple[Tensor, ...]


class Replayed:
    def __init__(self, function: Callable[..., Tensors], device: torch.device) -> None:
        self._function, self._device = function, device
        self._graphs: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, Tensors, Tensors]] = {}
        self._pool = torch.cuda.graph_pool_handle()
        self._lock = threading.Lock()  # the graphs share their memory

    def __call__(self, *arguments: Tensor) -> Tensors:
        shapes = tuple(argument.shape for argument in arguments)
        with self._lock, torch.cuda.device(self._device):
            if shapes not in self._graphs:
                self._graphs[shapes] = self._record(tuple(argument.clone() for argument in arguments))
            graph, inputs, outputs = self._graphs[shapes]
            for recorded, argument in zip(inputs, arguments, strict=True):
                recorded.copy_(argument)
            graph.replay()
            return tuple(output.clone() for output in outputs)

    def _record(self, inputs: Tensors) -> tuple[torch.cuda.CUDAGraph, Tensors, Tensors]:
        # Libraries set themselves up in a first run, which must be neither recorded nor on the default stream.
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            self._function(*inputs)
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"):
            outputs = self._function(*inputs)
        return graph, inputs, outputs

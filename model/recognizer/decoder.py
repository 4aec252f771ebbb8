"""An LSTM that hears the clip through its attention alone."""

import torch
from torch import Tensor, nn

from edentts.model.layers.stack import Hidden
from edentts.model.recognizer.attention import Attention
from edentts.model.recognizer.config import RecognizerConfig, Variant


class Decoder(Hidden):
    def __init__(self, config: RecognizerConfig, variant: Variant) -> None:
        super().__init__()
        width, self.looks_first = config.width, variant.attention == "bahdanau"
        self.step_inputs = nn.Parameter(0.3 * torch.randn(config.decoder_steps, 1, width))
        self.cell = nn.LSTMCell(width, width)
        self.attention = (
            Attention(width, "concat", "global", config.local_reach)
            if self.looks_first
            else Attention(width, config.luong_score, config.luong_window, config.local_reach)
        )
        self.combine = nn.Linear(2 * width, width)

    def forward(self, memory: Tensor) -> tuple[Tensor, Tensor]:
        """[B, S, C] to outputs [B, D, C] and attention [B, D, S]."""
        keys = self.attention.to_keys(memory)
        state = cell = output = torch.zeros_like(memory[:, 0])
        outputs, looks = [], list[Tensor]()

        def look(state: Tensor) -> Tensor:
            looks.append(self.attention(state, keys, (len(looks) + 0.5) / len(self.step_inputs)))
            return (looks[-1][:, None] @ memory)[:, 0]

        for step_input in self.step_inputs:
            if self.looks_first:  # Bahdanau: the previous state looks, and what it finds feeds the step
                context = look(state)
                state, cell = self.cell(step_input + context, (state, cell))
            else:  # Luong: the previous output feeds the step, and the current state looks
                state, cell = self.cell(step_input + output, (state, cell))
                context = look(state)
            output = self.combine(torch.cat([state, context], 1)).tanh()
            outputs.append(output)
        return torch.stack(outputs, 1), torch.stack(looks, 1)

"""A wav2vec 2.0 that hears nothing. The real one makes no more of hums, and takes a second for each."""

import torch
from transformers import AutoProcessor, Wav2Vec2Config, Wav2Vec2ForCTC

from edentts.model.judges import FOR_ENGLISH


def make_small_judge(folder):
    config = Wav2Vec2Config(
        hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=1, conv_dim=[8] * 7
    )
    model = Wav2Vec2ForCTC(config)
    torch.nn.init.zeros_(model.lm_head.weight)  # so the first symbol, the blank, always wins
    model.save_pretrained(folder)
    AutoProcessor.from_pretrained(FOR_ENGLISH).save_pretrained(folder)
    return folder

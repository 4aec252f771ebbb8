"""Tensors in, tensors out.

Shape letters: B batch, N tokens, T mel frames, S decoder steps (a few frames each), M mel bands,
F frequency bins, C channels, L samples.
"""

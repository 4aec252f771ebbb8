"""Four LSTM recognizers of spoken commands (Raj): Luong or Bahdanau attention, with a CTC or cross-entropy loss.

Shapes: B clips, T frames, M bands, S encoder steps, D decoder steps, C channels, W words.
"""

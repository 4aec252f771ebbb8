"""From a mel spectrogram and pitch to a waveform."""

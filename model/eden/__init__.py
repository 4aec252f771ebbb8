"""Eden-TTS (Ma et al., 2023): from tokens to a mel spectrogram and pitch."""

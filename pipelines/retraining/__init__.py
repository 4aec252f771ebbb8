"""Learning from new recordings, and going back."""

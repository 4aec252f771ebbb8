"""Times a voice beside Piper, for the benchmark flow."""

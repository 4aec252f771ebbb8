"""From recordings to features."""

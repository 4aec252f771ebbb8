"""Rules that turn written English into words, one module for each kind of text."""

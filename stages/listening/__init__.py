"""Listening tests: a blinded page to send out, and the figures from the ratings that come back."""

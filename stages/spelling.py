"""A worker's share of the transcripts. It is a module apart so that workers need not import pandas."""

from edentts.model.text.config import TextConfig
from edentts.model.text.normalize import read
from edentts.model.text.tokens import tokenize
from edentts.model.text.unspeakable import describe


def spell_batch(texts: list[str], config: TextConfig) -> list[tuple[str, str, str]]:
    """Each text's spoken form and tokens, and the names of any characters that were left out."""
    readings = (read(text, config) for text in texts)
    return [(spoken, spoken and tokenize(spoken, config), describe(skipped)) for spoken, skipped in readings]

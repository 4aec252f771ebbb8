"""Text that a command is given."""

import sys
from pathlib import Path

from edentts.model.errors import InputError


def read_text(file: Path | None) -> str:
    """From standard input if there is no file."""
    try:
        return (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{file or 'standard input'} is not UTF-8; save it as UTF-8") from error

"""How a stage or a command ends when it cannot go on."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from edentts.model.errors import InputError

INTERRUPTED = 130


@contextmanager
def plain_errors() -> Iterator[None]:
    """A traceback is kept for our own faults."""
    try:
        yield
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)

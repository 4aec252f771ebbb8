"""How a stage or a command ends when it cannot go on. Its exit code tells a flow whether to try again."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from edentts.model.errors import InputError

BAD_INPUT = 2
TRANSIENT = 75  # EX_TEMPFAIL
INTERRUPTED = 130

# A flow picks these lines out of a stage's output.
ERROR_PREFIX = "error: "
LINK_PREFIX = "MLflow run: "


class TransientError(InputError):
    """The same command may succeed later."""


def _is_transient(error: BaseException | None) -> bool:
    """Libraries wrap a lost connection in errors of their own, so the whole chain counts."""
    from http.client import IncompleteRead
    from socket import gaierror

    while error and not isinstance(error, TransientError | ConnectionError | TimeoutError | gaierror | IncompleteRead):
        error = error.__cause__ or error.__context__
    return error is not None


@contextmanager
def plain_errors() -> Iterator[None]:
    """A traceback is kept for our own faults."""
    try:
        yield
    except BrokenPipeError:
        sys.stdout = None  # the reader has left, as `head` does; Python would flush again as it ends
        sys.exit(TRANSIENT)
    except (InputError, OSError) as error:
        message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        print(f"{ERROR_PREFIX}{message}", file=sys.stderr)
        sys.exit(TRANSIENT if _is_transient(error) else BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)

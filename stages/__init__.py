"""Files in, files out: one module for each DVC stage, and the contracts between them."""

import sys

from edentts.stages.garbage import collect_garbage_rarely

# Here, because `python -m` runs this before any of a stage's imports.
if sys.argv[:1] == ["-m"] and any(word.startswith(f"{__name__}.") for word in sys.orig_argv):
    collect_garbage_rarely()

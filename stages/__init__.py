"""Files in, files out: one module for each DVC stage, and the contracts between them."""

import atexit
import gc
import sys

# A short stage spends a tenth of its time searching what it imports for garbage. A user's program is left alone.
if sys.argv[:1] == ["-m"] and any(word.startswith(f"{__name__}.") for word in sys.orig_argv):
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)

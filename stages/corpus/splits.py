"""Which sentences are held out. The text alone decides, so no second take or other reader leaks one into training."""

import hashlib
import re
import unicodedata

from edentts.model.errors import require
from edentts.stages.params import HeldOut
from edentts.stages.tables import Split

FEWEST_HELD_OUT = 2
FEWEST_SENTENCES = 8
MOST_HELD_OUT = 0.1  # of a corpus. Past it, the shares hold in place of fixed counts


def sentence_hash(written: str) -> str:
    letters = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", written).casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:16]


def assign_splits(
    hashes: set[str],
    test_share: float,
    validation_share: float,
    pinned: dict[str, Split],
    counts: HeldOut | None = None,
) -> tuple[dict[str, Split], dict[str, Split]]:
    """Each hash's split, and `pinned` with the lowest hashes that it took to reach a count."""
    require(
        len(hashes) >= FEWEST_SENTENCES,
        f"the corpus has {len(hashes)} different sentences, and a build needs at least {FEWEST_SENTENCES}; record more",
    )
    wanted: dict[Split, int] = {"test": FEWEST_HELD_OUT, "validation": FEWEST_HELD_OUT}
    if counts and counts.test + counts.validation <= MOST_HELD_OUT * len(hashes):
        wanted, test_share, validation_share = {"test": counts.test, "validation": counts.validation}, 0, 0

    def by_share(digest: str) -> Split:
        position = int(digest, 16) / 16 ** len(digest)
        return (
            "test" if position < test_share else "validation" if position < test_share + validation_share else "train"
        )

    pinned = dict(pinned)
    splits = {digest: pinned.get(digest) or by_share(digest) for digest in sorted(hashes)}
    for split, count in wanted.items():
        lacking = max(count - list(splits.values()).count(split), 0)
        for digest in [digest for digest in splits if splits[digest] == "train"][:lacking]:
            splits[digest] = pinned[digest] = split
    return splits, pinned

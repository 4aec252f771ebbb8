"""Which sentences are held out. The text alone decides, so no second take or other reader leaks one into training."""

import hashlib
import re
import unicodedata

from edentts.model.errors import require
from edentts.stages.tables import Split

FEWEST_HELD_OUT = 2
FEWEST_SENTENCES = 8


def sentence_hash(written: str) -> str:
    letters = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", written).casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:16]


def assign_splits(
    hashes: set[str], test_share: float, validation_share: float, pinned: dict[str, Split]
) -> tuple[dict[str, Split], dict[str, Split]]:
    """Each hash's split, and `pinned` with any that a corpus too small for the shares had to give up."""
    require(
        len(hashes) >= FEWEST_SENTENCES,
        f"the corpus has {len(hashes)} different sentences, and a build needs at least {FEWEST_SENTENCES}; record more",
    )

    def by_share(digest: str) -> Split:
        position = int(digest, 16) / 16 ** len(digest)
        return (
            "test" if position < test_share else "validation" if position < test_share + validation_share else "train"
        )

    pinned = dict(pinned)
    splits = {digest: pinned.get(digest) or by_share(digest) for digest in sorted(hashes)}
    held_out: tuple[Split, ...] = ("test", "validation")
    for split in held_out:
        lacking = max(FEWEST_HELD_OUT - list(splits.values()).count(split), 0)
        for digest in [digest for digest in splits if splits[digest] == "train"][:lacking]:
            splits[digest] = pinned[digest] = split
    return splits, pinned

"""The files that listeners send back, and which of them count."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError

from edentts.model.errors import InputError, require
from edentts.model.files import replacing
from edentts.stages.digests import sha256_of
from edentts.stages.listening.study import FORMAT, RATINGS, Key

MOST_BYTES = 10**6
HIGHEST_GOLD = 2.5


@dataclass(frozen=True)
class Ratings:
    study: str
    listener: str  # drawn by the page; it seeds the order
    name: Annotated[str, Field(max_length=200)]
    finished: AwareDatetime
    scores: dict[str, Annotated[float, Field(ge=1, le=5, multiple_of=0.5, strict=True)]]


@dataclass(frozen=True)
class LeftOut:
    file: str
    name: str | None
    reason: str


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file() and not file.name.startswith("."))


def collect(study: Path, sources: list[Path]) -> None:
    """Copies files, and the .json and .txt files of folders, into the study. Nothing there is written over."""
    files = []
    for source in sources:
        require(source.exists(), f"{source} does not exist; name a ratings file, or a folder of them")
        found = [source] if source.is_file() else [f for f in _files(source) if f.suffix.lower() in (".json", ".txt")]
        require(bool(found), f"{source} has no .json or .txt file; name the folder that holds the ratings")
        files += found
    for file in files:
        require(file.stat().st_size <= MOST_BYTES, f"{file} is too large to be a ratings file; leave it out")
    held = set(map(sha256_of, _files(study / RATINGS)))
    for file in files:
        if (digest := sha256_of(file)) not in held:
            with replacing(study / RATINGS / f"{file.stem.lstrip('.')[:60]}.{digest[:12]}.json") as scratch:
                shutil.copyfile(file, scratch)
            held.add(digest)


def _read(file: Path) -> Ratings:
    require(file.stat().st_size <= MOST_BYTES, "damaged file: too large to be a ratings file")
    try:
        document = json.loads(file.read_bytes())
        require(document["format"] <= FORMAT, "from a newer edentts: upgrade edentts to read it")
        return TypeAdapter(Ratings).validate_python(document)
    except InputError:
        raise
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))!r}: {fault['msg']}"
        raise InputError(f"damaged file ({cause}): ask for it again, as the page saved it") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError("damaged file: ask for it again, as the page saved it") from error


def _failed_check(ratings: Ratings, key: Key) -> str | None:
    if (score := ratings.scores[key.trap]) != key.trap_answer:
        return f"failed the attention trap: asked for {key.trap_answer:g}, gave {score:g}"
    if (score := ratings.scores[key.gold]) > HIGHEST_GOLD:
        return f"failed the gold clip: gave {score:g} to ruined speech, where {HIGHEST_GOLD:g} is the most allowed"
    if len({ratings.scores[clip] for clips in key.clips.values() for clip in clips}) == 1:
        return "gave every clip the same score"
    return None


def screen(study: Path, key: Key) -> tuple[list[Ratings], list[LeftOut]]:
    """Only a listener's first whole attempt is considered, since a second one knows the checks."""
    readable, kept, left_out = {}, [], []
    for file in _files(study / RATINGS):
        place = file.relative_to(study / RATINGS).as_posix()
        try:
            readable[place] = _read(file)
        except InputError as error:
            left_out.append(LeftOut(place, None, str(error)))
    trials, seen = set(key.trials), dict[str, str]()
    for place, ratings in sorted(readable.items(), key=lambda item: item[1].finished):
        name = " ".join(ratings.name.casefold().split())
        reason: str | None
        if ratings.study != key.study:
            reason = "other study: these ratings are of another page"
        elif unrated := trials - set(ratings.scores):
            reason = f"incomplete: {len(unrated)} of {len(trials)} clips have no score"
        elif first := seen.get(ratings.listener):
            reason = f"duplicate of {first!r}"
        elif first := seen.get(name):
            reason = f"duplicate name, as in {first!r}; if these are two people, change the name in one file"
        else:
            seen[ratings.listener] = seen[name] = place
            reason = _failed_check(ratings, key)
        if reason:
            left_out.append(LeftOut(place, ratings.name, reason))
        else:
            kept.append(ratings)
    return kept, left_out

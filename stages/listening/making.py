"""Makes a study: whole or not at all, and never over another."""

import secrets
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from edentts.model.audio.store import FeatureStore
from edentts.model.errors import require
from edentts.stages import paths
from edentts.stages.corpus.sources import STARTER
from edentts.stages.listening.levels import match_loudness
from edentts.stages.listening.page import write_page
from edentts.stages.listening.sentences import audio_files, held_out, write_list
from edentts.stages.listening.study import (
    DEFAULT_SYSTEMS,
    FORMAT,
    KEY,
    RATINGS,
    SENTENCES,
    SPEEDS,
    Key,
    Request,
    Sentence,
)
from edentts.stages.listening.systems import TRAP_ANSWERS, Readers, read_clips
from edentts.stages.tables import read_table, write_json
from edentts.stages.voices import Voice

MOST_CLIPS = 600  # an hour's listening
PAPER_SPEEDS = (0.8, 1.0, 1.2, 1.4, 1.6)


def _labels(systems: list[str], sentences: list[Sentence]) -> dict[str, str]:
    sources = read_table(paths.RECORDINGS).set_index("recording").source
    synthetic = [sources[each.recording] == STARTER for each in sentences]
    note = " (synthetic)" if all(synthetic) else " (some synthetic)" if any(synthetic) else ""
    return {system: system for system in systems} | {"recordings": f"recordings{note}"}


def make_study(study: Path, request: Request, seed: int) -> None:
    voice = Voice.load(paths.VOICE)
    sentences = held_out("test", voice.speakers)[: request.sentences or SENTENCES]
    spare = held_out("validation", voice.speakers)
    require(len(sentences) >= 2 and bool(spare), "too few held-out sentences are by the voice's speakers; record more")
    defaults = [system for system in DEFAULT_SYSTEMS if system != "piper" or voice.card.text.is_english]
    count = len(sentences) * (len(defaults) + len(request.voices) + len(request.audio))
    require(count <= MOST_CLIPS, f"each listener would rate {count} clips, over {MOST_CLIPS}; lower --sentences")
    write_list(sentences)
    # What the user gave comes first, so that a fault in it is told before the slow part.
    given = {
        name: read_clips(audio_files(Path(folder), sentences), voice.sample_rate)
        for name, folder in request.audio.items()
    }
    others = {name: Voice.load(source) for name, source in request.voices.items()}

    readers = Readers(voice, FeatureStore(paths.FEATURES), seed)
    systems = {name: [getattr(readers, name)(each) for each in sentences] for name in defaults}
    systems |= {name: [readers.voice(each, other) for each in sentences] for name, other in others.items()} | given
    # Names come from the operating system: the project's seed is no secret.
    clips: dict[str, np.ndarray] = {}

    def blinded(samples: np.ndarray) -> str:
        clips[name := secrets.token_hex(8)] = samples
        return name

    names = {system: list(map(blinded, readings)) for system, readings in systems.items()}
    # Practice shows the range of quality, on sentences that are not rated.
    warm_up = (readers.recordings, readers.anchor, readers.voice)
    practice = [blinded(read(spare[turn % len(spare)])) for turn, read in enumerate(warm_up)]
    answer = secrets.choice(list(TRAP_ANSWERS))
    gold, trap = blinded(readers.gold(spare[-1])), blinded(readers.trap(answer))
    matched, lufs = match_loudness(list(clips.values()), readers.rate, np.random.default_rng(seed))
    key = Key(
        format=FORMAT,
        study=secrets.token_hex(8),
        request=request,
        language=voice.card.text.language,
        sentences=sentences,
        clips=names,
        labels=_labels(list(systems), sentences),
        practice=practice,
        gold=gold,
        trap=trap,
        trap_answer=answer,
        lufs=round(lufs, 2),
        provenance={name: each.card.provenance for name, each in {"voice": voice, **others}.items()},
    )
    with TemporaryDirectory(dir=study.parent, prefix=".", suffix=".partial") as scratch:
        draft = Path(scratch, study.name)
        write_page(draft, key, dict(zip(clips, matched, strict=True)), readers.rate)
        write_json(draft / KEY, asdict(key))
        for speed in PAPER_SPEEDS:
            audio = voice.synthesize(sentences[0].text, sentences[0].speaker, speed)
            audio.save(draft / SPEEDS / f"synthetic_{speed}x.wav")
        (draft / RATINGS).mkdir()
        draft.rename(study)  # fails if `study` holds anything

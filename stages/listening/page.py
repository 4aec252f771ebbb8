"""What listeners get. Nothing in it but the sound says which system made a clip."""

import json
import os
import shutil
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from scipy.io import wavfile

from edentts.model.audio.store import FULL_SCALE
from edentts.stages.listening.study import PAGE, ZIP, Key, clip_file

STATIC = Path(__file__).with_name("static")
FILE_TIME = datetime(2000, 1, 1).timestamp()


def write_page(study: Path, key: Key, clips: dict[str, np.ndarray], rate: int) -> None:
    page = study / PAGE
    clip_file(study, key.gold).parent.mkdir(parents=True)
    for file in STATIC.iterdir():
        shutil.copyfile(file, page / file.name)
    public = {"format": key.format, "study": key.study, "practice": key.practice, "trials": key.trials}
    # A script, because a page opened from a folder may not fetch JSON.
    (page / "study.js").write_text(f"const STUDY = {json.dumps(public)};\n", encoding="utf-8")
    # By name, since a folder and a zip both remember the order of writing; and not by Audio.save, which adds a tag.
    for name in sorted(clips):
        wavfile.write(clip_file(study, name), rate, np.round(clips[name] * FULL_SCALE).astype(np.int16))
    with ZipFile(study / ZIP, "w", ZIP_DEFLATED) as archive:
        for path in sorted(page.rglob("*")):
            os.utime(path, (FILE_TIME, FILE_TIME))
            archive.write(path, path.relative_to(page))

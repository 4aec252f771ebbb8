"""A listing may give a stretch of a longer recording. A clip is a whole file, so such a line must not pass for one."""

import math

TOLERANCE_SECONDS = 0.5


def _seconds(cell: str) -> float:
    try:
        return sum(float(part) * 60**at for at, part in enumerate(cell.replace(",", ".").split(":")[:-4:-1]))
    except ValueError:
        return math.nan


def span_fault(audio: str, start: str, end: str, duration: str) -> str:
    import soundfile  # slow to import, and every `dvc repro` comes through this module

    offset = _seconds(start or "0")
    length = _seconds(duration) if duration else _seconds(end) - offset
    try:
        with soundfile.SoundFile(audio) as file:
            whole = file.frames / file.samplerate
    except soundfile.LibsndfileError:
        whole = math.nan  # the feature stage names such files
    # A clip that was cut out already may still say where it came from.
    is_whole = abs(whole - length) <= TOLERANCE_SECONDS and (offset == 0 or offset + length > whole + TOLERANCE_SECONDS)
    if is_whole or (offset == 0 and not whole - length > TOLERANCE_SECONDS and not (start and length > whole)):
        return ""
    times = {"offset": start, "end": end, "duration": duration}
    given = ", ".join(f"{name} {value}" for name, value in times.items() if value)
    return f"it is only a part of {audio} ({given}); cut each part into a file of its own, or correct the times"

"""Keeps the credentials in a URL out of every file that is shared."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from edentts.stages import paths

SECRET_FIELD = re.compile(r"token|sig|key|secret|pass|pwd|credential|auth|jwt|^x-amz-|^x-goog-", re.IGNORECASE)


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def public_form(source: str) -> str:
    if not is_url(source):
        return source
    url = urlsplit(source)
    query = "&".join(field for field in url.query.split("&") if not SECRET_FIELD.search(field.partition("=")[0]))
    if "@" not in url.netloc and query == url.query:
        return source
    return url._replace(netloc=url.netloc.rpartition("@")[2], query=query).geturl()


def remember_private(project: Path, sources: list[str]) -> None:
    if private := [source for source in sources if source != public_form(source)]:
        file = project / paths.PRIVATE_URLS
        file.parent.mkdir(exist_ok=True)
        file.touch(mode=0o600)
        file.write_text("\n".join([*private, file.read_text(encoding="utf-8-sig")]), encoding="utf-8")


def private_form(url: str) -> str:
    known = paths.PRIVATE_URLS.read_text(encoding="utf-8-sig").split() if paths.PRIVATE_URLS.exists() else []
    address = url.partition("#")[0]
    return next((full for full in known if public_form(full).partition("#")[0] == address), url)

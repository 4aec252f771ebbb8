"""Resumable, checked downloads."""

from pathlib import Path

import requests
from tqdm import tqdm

from edentts.model.errors import InputError, require
from edentts.stages.corpus.archives import MAX_BYTES
from edentts.stages.corpus.urls import public_form
from edentts.stages.digests import sha256_of

ATTEMPTS = 3
TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 16


def fetch(url: str, target: Path, sha256: str | None) -> None:
    """`target` appears only when it is whole. Messages never hold the URL's credentials, as those of requests do."""
    partial, validator = target.with_suffix(".partial"), target.with_suffix(".validator")
    target.parent.mkdir(parents=True, exist_ok=True)
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            _continue(url, partial, validator, checked=sha256 is not None)
            break
        except requests.RequestException as error:
            if not attempts_left:
                raise InputError(
                    f"cannot download {public_form(url)} ({type(error).__name__}); check the address and the "
                    "connection, then run `dvc repro` again to resume"
                ) from None
    if sha256 and (found := sha256_of(partial)) != sha256.lower():
        partial.unlink()
        raise InputError(f"{public_form(url)} has SHA-256 {found}, not {sha256}; try again, or correct the checksum")
    partial.replace(target)


def _continue(url: str, partial: Path, validator: Path, checked: bool) -> None:
    headers = {"Accept-Encoding": "identity"}
    version = validator.read_text(encoding="utf-8") if validator.exists() else ""
    # With neither a version nor a checksum, nothing would show that the two parts come from the same file.
    if partial.exists() and (version or checked):
        headers |= {"Range": f"bytes={partial.stat().st_size}-"} | ({"If-Range": version} if version else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if response.status_code == 416 and "Range" in headers:
            partial.unlink()
            return _continue(url, partial, validator, checked)
        if response.status_code >= 500:
            response.raise_for_status()
        require(response.ok, f"{public_form(url)} answered {response.status_code} {response.reason}; check the address")
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            etag = response.headers.get("ETag", "")
            strong = etag if not etag.startswith("W/") else ""
            validator.write_text(strong or response.headers.get("Last-Modified", ""), encoding="utf-8")
            total = file.tell() + int(response.headers.get("Content-Length", 0))
            with tqdm(desc="download", total=total or None, initial=file.tell(), unit="B", unit_scale=True) as bar:
                for chunk in response.iter_content(CHUNK_BYTES):
                    require(max(total, bar.n) <= MAX_BYTES, f"{public_form(url)} is over {MAX_BYTES >> 30} GiB")
                    bar.update(file.write(chunk))

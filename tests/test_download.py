import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import soundfile
from builders import DEFAULTS, ROOT, SENTENCES, contents, make_corpus

from edentts.model.errors import InputError
from edentts.stages import paths
from edentts.stages.corpus import starter
from edentts.stages.corpus.archives import extract
from edentts.stages.corpus.layouts import read_corpus
from edentts.stages.corpus.sources import corpus_folder, source_digest
from edentts.stages.corpus.urls import public_form, remember_private
from edentts.stages.digests import sha256_of
from edentts.stages.download import download
from edentts.stages.tables import read_table, write_json
from edentts.stages.tracking import open_build


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.seen.append((self.path, self.headers))
        if not self.path.startswith("/voices.tar.gz"):
            return self.send_error(404)
        version = f'"{hashlib.sha256(server.body).hexdigest()}"'
        resumes = "Range" in self.headers and self.headers.get("If-Range", version) == version
        body = server.body[int(self.headers["Range"][6:-1]) if resumes else 0 :]
        self.send_response(206 if resumes else 200)
        self.send_header("ETag", version)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: server.cut_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(workplace):
    make_corpus(workplace / "source" / "reader")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body = (workplace / shutil.make_archive("voices", "gztar", "source")).read_bytes()
        server.seen, server.cut_at = [], None
        server.url = f"http://127.0.0.1:{server.server_port}/voices.tar.gz"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_url_is_checked_unpacked_and_fetched_once(server, workplace, capsys):
    source = f"{server.url}#sha256={hashlib.sha256(server.body).hexdigest()}"
    assert contents(corpus_folder(source, 0)) == contents(workplace / "source")
    assert len(read_corpus(corpus_folder(source, 0)).clips) == 12
    assert len(server.seen) == 1
    assert "download: 100%" in capsys.readouterr().err


@pytest.mark.parametrize("changes_meanwhile", [False, True])
def test_a_broken_download_resumes_unless_the_file_changed(server, workplace, changes_meanwhile):
    server.cut_at = 70_000
    with pytest.raises(InputError, match="again to resume"):
        corpus_folder(server.url, 0)
    server.cut_at = None
    if changes_meanwhile:
        (workplace / "source" / "a note").write_text("new")
        server.body = (workplace / shutil.make_archive("voices", "gztar", "source")).read_bytes()
    assert contents(corpus_folder(server.url, 0)) == contents(workplace / "source")
    assert int(server.seen[-1][1]["Range"][6:-1]) > 2 * 65_000


def test_a_wrong_checksum_or_address_is_refused(server):
    with pytest.raises(InputError, match="has SHA-256"):
        corpus_folder(f"{server.url}#sha256={'0' * 64}", 0)
    with pytest.raises(InputError, match="404"):
        corpus_folder(server.url.replace("voices", "absent"), 0)


def test_credentials_reach_only_the_server(server, workplace):
    private = server.url.replace("//", "//me:hush@") + "?dl=1&token=hush"
    assert public_form(private) == server.url + "?dl=1"
    with pytest.raises(InputError, match="credentials") as refusal:
        source_digest(private, 0)
    assert "hush" not in str(refusal.value)
    remember_private(workplace, [private])
    corpus_folder(public_form(private), 0)
    path, headers = server.seen[0]
    assert path.endswith("token=hush") and headers["Authorization"] == "Basic bWU6aHVzaA=="


@pytest.mark.parametrize("kind", ["zip", "tar", "bztar", "xztar"])
def test_each_kind_of_archive_opens(workplace, kind):
    corpus = make_corpus(workplace / "source", clips=2)
    assert contents(corpus_folder(shutil.make_archive("mine", kind, corpus), 0)) == contents(corpus)


@pytest.mark.parametrize(
    ("name", "kind"), [("../out", tarfile.REGTYPE), ("a\\..\\..\\out", tarfile.REGTYPE), ("link", tarfile.SYMTYPE)]
)
def test_nothing_is_written_outside_the_folder(workplace, name, kind):
    with tarfile.open("bad.tar", "w") as tar:
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, ".."
        tar.addfile(member, io.BytesIO())
    with pytest.raises(InputError, match="unpack it yourself"):
        extract(workplace / "bad.tar", workplace / "inside", "bad.tar")
    assert [path.name for path in workplace.iterdir()] == ["bad.tar"]


def test_a_bomb_and_a_cut_archive_are_refused(workplace):
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("zeros", bytes(101 << 20))
    with pytest.raises(InputError, match="far more"):
        corpus_folder("bomb.zip", 0)
    archive = workplace / shutil.make_archive("cut", "gztar", make_corpus(workplace / "source", clips=2))
    archive.write_bytes(archive.read_bytes()[:-5000])
    with pytest.raises(InputError, match="not a whole"):
        corpus_folder(str(archive), 0)


def test_an_archive_keeps_accents_and_is_refused_past_its_depth(workplace):
    for archive, name in (("mac.zip", "XX.wav"), ("deep.zip", "d/" * 17 + "a.wav")):
        with zipfile.ZipFile(archive, "w") as zipped:
            zipped.writestr(name, "")
    unflagged = workplace / "mac.zip"
    unflagged.write_bytes(unflagged.read_bytes().replace(b"XX.wav", "é.wav".encode()))
    assert [file.name for file in corpus_folder("mac.zip", 0).iterdir()] == ["é.wav"]
    with pytest.raises(InputError, match="over 16 deep"):
        corpus_folder("deep.zip", 0)


def test_the_manifest_opens_each_clip_and_keeps_speakers_apart(workplace, capsys):
    for hertz, folder in enumerate(("one/ann", "two/ann", "incoming/ann"), 1):
        make_corpus(workplace / folder, clips=8, hertz=100 * hertz)
    for number in range(30):
        (workplace / f"one/ann/wavs/unlisted{number}.wav").touch()
    sources = ["one/ann", "two/ann/metadata.csv", "incoming"]
    params = replace(DEFAULTS, preset="tiny", corpus=replace(DEFAULTS.corpus, sources=sources))
    write_json(paths.FINGERPRINTS, {"corpus": "", "code": {"download": ""}})
    shutil.copy(ROOT / paths.GRAPH, workplace)
    shutil.copy(ROOT / paths.PARAMS, workplace)
    with open_build(params) as build, build.stage("download") as run:
        download(params, run)
    manifest = read_table(paths.MANIFEST)
    assert manifest.groupby("source").speaker.first()[sources].tolist() == ["ann", "ann-2", "ann"]
    opened = [sha256_of(corpus_folder(clip.source, 0) / clip.name) for clip in manifest.itertuples()]
    assert opened == manifest.recording.tolist() and len(opened) == 24
    assert "unlisted0.wav: this audio file has no transcript" in capsys.readouterr().err


def test_the_starter_corpus_is_seeded_and_labelled(workplace):
    for name, seed in (("first", 0), ("again", 0), ("other", 1)):
        starter.render(SENTENCES[:2], workplace / name, seed)
    assert contents(workplace / "first") == contents(workplace / "again") != contents(workplace / "other")
    clips = read_corpus(workplace / "first").clips
    assert [row.text for row in clips.values()] == SENTENCES[:2]
    with soundfile.SoundFile(next(iter(clips))) as file:
        assert file.comment == "Synthetic speech" and np.std(file.read()) > 0.02

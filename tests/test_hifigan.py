import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import torch
from builders import DEFAULTS, REFERENCE, contents, edit, environment, make_corpus, needs_reference, rebuilt, run
from hifigan_builders import FRAMES, V1, V3, make_hifigan

from edentts import Voice
from edentts.model.errors import InputError
from edentts.model.vocoder.hifigan_files import find_generator
from edentts.model.vocoder.hifigan_weights import load_hifigan


@needs_reference
def test_v2_matches_the_original_code():
    reference = np.load(REFERENCE / "hifigan_LJ001-0002.npz")
    model = load_hifigan(find_generator(str(REFERENCE / "hifigan_lj_v2")), DEFAULTS.mel)
    with torch.no_grad():
        np.testing.assert_allclose(model(torch.tensor(reference["mel"].T[None]))[0], reference["vocoded"], atol=1e-4)


@pytest.mark.parametrize(
    ("config", "millions"),
    [(V1, 13.92), (V1 | {"upsample_initial_channel": 128}, 0.92), (V3, 1.46)],
    ids=["V1", "V2", "V3"],
)
def test_each_version_loads_an_original_checkpoint(tmp_path, config, millions):
    expected = make_hifigan(tmp_path, config)
    (tmp_path / "do_02500000").touch()
    model = load_hifigan(find_generator(str(tmp_path)), DEFAULTS.mel)
    assert sum(parameter.numel() for parameter in model.parameters()) / 1e6 == pytest.approx(millions, abs=0.011)
    torch.testing.assert_close(model(FRAMES), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"fmax": 8000', '"fmax": null', r"its fmax is 11025.0, and the voice's mel\.max_hz is 8000"),
        ("22050", "16000", r"sampling_rate is 16000, and the voice's mel\.sample_rate"),
        ('"resblock": "2"', '"resblock": "1"', "not the generator that its config.json describes"),
        ('"resblock": "2",', "", "resblock: Field required"),
        ("}", "", "is not JSON"),
    ],
)
def test_a_hifigan_that_does_not_fit_is_refused_by_name(tmp_path, old, new, message):
    make_hifigan(tmp_path)
    edit(tmp_path / "config.json", old, new)
    with pytest.raises(InputError, match=message):
        load_hifigan(find_generator(str(tmp_path)), DEFAULTS.mel)


def test_a_checkpoint_cannot_run_code(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    make_hifigan(tmp_path)
    torch.save({"generator": Touch()}, tmp_path / "generator_v3")
    with pytest.raises(InputError, match="holds more than"):
        load_hifigan(find_generator(str(tmp_path)), DEFAULTS.mel)
    assert not (tmp_path / "ran").exists()


def test_any_voice_speaks_through_one_from_a_folder_or_a_hub(built, tmp_path):
    make_hifigan(tmp_path / "hifigan")
    own, other = (
        Voice.load(built / "voice", vocoder=each).synthesize("Hello") for each in (None, tmp_path / "hifigan")
    )
    assert len(own.samples) == len(other.samples) and not np.allclose(own.samples, other.samples)
    files = {f"v3/{name}": content for name, content in contents(tmp_path / "hifigan").items()}

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            listing = [{"type": "file", "path": name, "size": len(each), "oid": name} for name, each in files.items()]
            body = files.get(self.path.split("/", 5)[-1], json.dumps(listing).encode())
            self.send_response(200)
            for header in {
                "Content-Length": len(body),
                "ETag": hashlib.sha1(body).hexdigest(),
                "X-Repo-Commit": "a" * 40,
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = environment() | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        run("edentts", "say", "Hello", "--vocoder", "hf:me/mine/v3", "-o", tmp_path / "hub.wav", cwd=built, env=env)
        hub.shutdown()
    other.save(tmp_path / "folder.wav")
    assert (tmp_path / "hub.wav").read_bytes() == (tmp_path / "folder.wav").read_bytes()


def test_the_paper_preset_asks_for_its_hifigan_before_it_trains(tmp_path):
    init = ["edentts", "init", "project", "--corpus", make_corpus(tmp_path / "me").name, "--preset", "paper"]
    assert "needs a HiFi-GAN" in run(*init, cwd=tmp_path, succeeds=False)
    make_hifigan(tmp_path / "hifigan")
    run(*init, "--vocoder", "hifigan", cwd=tmp_path)
    edit(tmp_path / "hifigan" / "config.json", "8000", "7600")
    output = run("dvc", "repro", cwd=tmp_path / "project", succeeds=False)
    assert "fmax is 7600" in output and rebuilt(output) == set()

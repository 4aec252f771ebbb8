"""What `Voice` speaks through."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
import torch
from builders import ROOT, SENTENCES, environment, run

from edentts import Voice
from edentts.model.speaking.models import load_models
from edentts.model.speaking.torch_engine import TorchEngine
from edentts.model.voice_folder import StoredVoice


def torch_voice(built, batch=1):
    stored = StoredVoice(built / "voice")
    engine = TorchEngine(*load_models(stored.card, stored.read("weights")), torch.device("cpu"))
    engine.batch, engine.shape_multiple = batch, batch
    return Voice(stored.card, engine)


@pytest.mark.parametrize(("text", "speaker", "speed"), [("A.", "high", 2), (SENTENCES[1], "low", 0.7)])
def test_onnx_equals_torch(built, text, speaker, speed):
    voices = Voice.load(built / "voice"), torch_voice(built)
    mels = [voice.spectrogram(text, speaker, speed) for voice in voices]
    assert np.abs(mels[0] - mels[1]).mean() < 1e-3
    ours, theirs = (voice.vocode(mels[0], np.full(len(mels[0]), 5.0)).samples for voice in voices)
    np.testing.assert_allclose(ours, theirs, atol=0.01)


def test_sentences_in_a_batch_equal_those_spoken_alone(built):
    alone, batched = (list(torch_voice(built, batch).stream(" ".join(SENTENCES[:6]))) for batch in (1, 4))
    for one, other in zip(alone, batched, strict=True):
        assert np.corrcoef(one.samples, other.samples)[0, 1] > 0.99


def test_threads_share_a_voice_and_change_no_sample(built):
    texts = [" ".join(SENTENCES[first : first + 5]) for first in range(24)]
    alone, shared = (Voice.load(built / "voice", threads=threads) for threads in (1, 3))
    with ThreadPoolExecutor(6) as pool:
        for text, audio in zip(texts, pool.map(shared.synthesize, texts), strict=True):
            np.testing.assert_array_equal(audio.samples, alone.synthesize(text).samples)


def test_speaking_imports_nothing_heavy(built, tmp_path):
    code = "import sys; from edentts.pipelines.cli import main; main(); print(*sys.modules)"
    loaded = run(sys.executable, "-c", code, "say", "Hello 5", "-o", tmp_path / "a.wav", cwd=built).split()
    assert "onnxruntime" in loaded and not {"torch", "dvc", "prefect", "mlflow", "pandas", "librosa"} & set(loaded)


def test_a_pipe_gets_a_wav_and_may_close_early(built):
    command, options = ["edentts", "say", "-o", "-"], {"cwd": built, "env": environment()}
    piped, rate = soundfile.read(io.BytesIO(subprocess.check_output([*command, SENTENCES[0]], **options)))
    audio = Voice.load(built / "voice").synthesize(SENTENCES[0])
    assert rate == audio.sample_rate
    np.testing.assert_allclose(piped, audio.samples, atol=1e-4)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, " ".join(SENTENCES[:12])], **pipes, **options) as say:
        assert say.stdout.read(4) == b"RIFF"
        say.stdout.close()
        assert say.wait() == 0 and b"Error" not in say.stderr.read()


def test_a_voice_holds_no_path_of_its_maker(built):
    for file in (built / "voice").iterdir():
        assert not any(str(place).encode() in file.read_bytes() for place in (built, ROOT, sys.prefix))

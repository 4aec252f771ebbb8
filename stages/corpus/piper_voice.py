"""Piper's LJ Speech voice, which renders the starter corpus and is the peer in benchmarks."""

import json
from pathlib import Path

import onnxruntime
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice

from edentts.model.errors import InputError

REPOSITORY = "rhasspy/piper-voices"
MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


def download_piper() -> tuple[Path, Path]:
    try:
        return Path(hf_hub_download(REPOSITORY, MODEL)), Path(hf_hub_download(REPOSITORY, f"{MODEL}.json"))
    except OSError as error:
        raise InputError(f"cannot download {REPOSITORY} from Hugging Face; check the connection") from error


def load_piper(model: Path, config: Path, threads: int, seed: int) -> PiperVoice:
    onnxruntime.set_seed(seed)  # a session's random nodes take it when the session is made
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(config.read_bytes())))

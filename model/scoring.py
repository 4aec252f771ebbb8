"""Error rates and a predicted MOS, from pretrained models that no voice is trained against."""

import re
from collections.abc import Sequence

import jiwer
import numpy as np
import soxr
import torch
import transformers
from speechmos import dnsmos

from edentts.model.errors import InputError

RATE = 16_000
MOS_WINDOW = round(dnsmos.INPUT_LENGTH * RATE)


def words(text: str) -> str:
    return " ".join(re.sub("[^a-z']", " ", text.lower()).split())


def prepare(samples: np.ndarray, sample_rate: int) -> np.ndarray:
    """One rate, one level and a little silence at each end, whatever the source."""
    samples = soxr.resample(samples, sample_rate, RATE)
    return np.pad(samples * (0.9 / max(float(np.abs(samples).max()), 1e-6)), RATE // 5)


def error_rates(said: Sequence[str], heard: Sequence[str]) -> dict[str, float]:
    """In percent."""
    reference, hypothesis = [words(text) for text in said], [words(text) for text in heard]
    return {"wer": 100 * jiwer.wer(reference, hypothesis), "cer": 100 * jiwer.cer(reference, hypothesis)}


def predicted_mos(clips: Sequence[np.ndarray]) -> float:
    """DNSMOS P.808. It hears nine seconds at a time, so prepared clips are joined and cut to that length."""
    joined = np.concatenate(clips)
    windows = np.resize(joined, (max(len(joined) // MOS_WINDOW, 1), MOS_WINDOW))
    return float(np.mean([dnsmos.run(window, RATE)["p808_mos"] for window in windows]))


class Transcriber:
    """A CTC recognizer, decoded greedily: no language model makes up for unclear speech."""

    def __init__(self, name: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._processor = transformers.AutoProcessor.from_pretrained(name, trust_remote_code=False)
            self._model = transformers.AutoModelForCTC.from_pretrained(name, trust_remote_code=False).eval()
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot load the recognizer {name}; check that Hugging Face can be reached, or set "
                "evaluation.recognizer to a folder that holds a CTC model"
            ) from error

    @torch.inference_mode()
    def transcribe(self, prepared: np.ndarray) -> str:
        inputs = self._processor(prepared, sampling_rate=RATE, return_tensors="pt")
        return self._processor.batch_decode(self._model(**inputs).logits.argmax(-1))[0]

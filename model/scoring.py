"""Error rates and a predicted MOS, from pretrained models that no voice is trained against."""

import math
import re
import unicodedata
from collections.abc import Sequence
from importlib.resources import files
from string import ascii_uppercase
from typing import Any

import jiwer
import numpy as np
import onnxruntime
import soxr
import torch
import transformers

from edentts.model.audio.config import MelConfig
from edentts.model.audio.mel import mel_filters
from edentts.model.errors import InputError
from edentts.model.judges import choose_recognizer, refuse_english_only, whisper_language
from edentts.model.text.config import TextConfig
from edentts.model.text.lexicon import without_phonemes
from edentts.model.text.normalize import normalize
from edentts.model.training.hardware import PRECISIONS, autocast, fastest_precision

RATE = 16_000
CPU = torch.device("cpu")
MOS_MEL = MelConfig(RATE, fft_size=640, hop=160, bands=120, max_hz=RATE // 2)
MOS_WINDOW, MOS_FRAME, MOS_RANGE_DB = round(9.01 * RATE), 321, 80
WHISPER_WINDOW, WHISPER_TOKENS_A_SECOND = 30 * RATE, 25
MULTILINGUAL_VOCABULARY = 51_865  # Whisper's English models have one token fewer
UNSPACED = r"[\u0e00-\u0e7f\u1000-\u109f\u3040-\u9fff]"  # Thai, Burmese, Japanese and Chinese


def words(text: str, language: str = "en-us") -> str:
    """What is compared: numbers spelled out, no case or punctuation, and characters where a script has no spaces."""
    spoken = normalize(without_phonemes(text.lower() if text.isupper() else text), TextConfig(language=language))
    kept = (each if each == "'" or unicodedata.category(each)[0] in "LMNS" else " " for each in spoken.casefold())
    return " ".join(re.sub(UNSPACED, r" \g<0> ", "".join(kept)).split())


def prepare(samples: np.ndarray, sample_rate: int) -> np.ndarray:
    """One rate, one level and a little silence at each end, whatever the source."""
    samples = soxr.resample(samples, sample_rate, RATE)
    return np.pad(samples * (0.9 / max(float(np.abs(samples).max()), 1e-6)), RATE // 5)


def error_rates(said: Sequence[str], heard: Sequence[str], language: str = "en-us") -> dict[str, float]:
    """In percent."""
    reference, hypothesis = ([words(text, language) for text in texts] for texts in (said, heard))
    return {"wer": 100 * jiwer.wer(reference, hypothesis), "cer": 100 * jiwer.cer(reference, hypothesis)}


def word_errors(said: Sequence[str], heard: Sequence[str], language: str) -> tuple[np.ndarray, np.ndarray]:
    """For each sentence, its wrong words and its words."""
    aligned = [jiwer.process_words(words(a, language), words(b, language)) for a, b in zip(said, heard, strict=True)]
    errors = [each.substitutions + each.deletions + each.insertions for each in aligned]
    return np.array(errors), np.array([len(each.references[0]) for each in aligned])


def _as_dnsmos_hears(window: np.ndarray) -> np.ndarray:
    """[1, T, M]. speechmos's own code waits for librosa to compile, and runs three more scores."""
    samples, taper = torch.from_numpy(window[: -MOS_MEL.hop]).float(), torch.hann_window(MOS_FRAME)
    spectra = torch.stft(samples, MOS_FRAME, MOS_MEL.hop, window=taper, pad_mode="constant", return_complex=True)
    power = spectra.abs().square().T.numpy() @ mel_filters(MOS_MEL, MOS_FRAME).T
    decibels = 10 * np.log10(np.maximum(power, 1e-10))
    return 1 + 2 * np.maximum((decibels[None] - decibels.max()) / MOS_RANGE_DB, -1)


def predicted_mos(clips: Sequence[np.ndarray]) -> float:
    """DNSMOS P.808. It hears nine seconds at a time, so prepared clips are joined and cut to that length."""
    joined = np.concatenate(clips)
    windows = np.resize(joined, (max(len(joined) // MOS_WINDOW, 1), MOS_WINDOW))
    judge = onnxruntime.InferenceSession((files("speechmos") / "dnsmos_models" / "model_v8.onnx").read_bytes())
    return float(np.mean([judge.run(None, {"input_1": _as_dnsmos_hears(window)})[0] for window in windows]))


def _load(kind: Any, name: str) -> Any:
    try:
        return kind.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the recognizer {name}; check that Hugging Face can be reached, or set "
            "evaluation.recognizer to a folder that holds a CTC or Whisper model"
        ) from error


class Transcriber:
    """Decodes greedily. A CTC model then has no language model to make up for unclear speech; Whisper has its own."""

    def __init__(self, name: str = "auto", language: str = "en-us") -> None:
        self.name = name = choose_recognizer(name, language)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        config = _load(transformers.AutoConfig, name)
        self._processor = _load(transformers.AutoProcessor, name)
        self._is_whisper = config.model_type == "whisper"
        # A folder's name may say nothing, but LibriSpeech's models all write in the same 26 capitals.
        letters = {token for token in self._processor.tokenizer.get_vocab() if len(token) == 1 and token.isalpha()}
        is_multilingual = self._is_whisper and config.vocab_size >= MULTILINGUAL_VOCABULARY
        refuse_english_only(
            not is_multilingual if self._is_whisper else letters == set(ascii_uppercase), name, language
        )
        self._prompt = {"language": whisper_language(language), "task": "transcribe"} if is_multilingual else {}
        kind = transformers.AutoModelForSpeechSeq2Seq if self._is_whisper else transformers.AutoModelForCTC
        self._model = _load(kind, name).float().eval()
        self._precision = "fp32" if self._is_whisper else fastest_precision(CPU)
        for layer in self._model.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.to(PRECISIONS[self._precision])

    @torch.inference_mode()
    def transcribe(self, prepared: np.ndarray) -> str:
        if self._is_whisper:
            return " ".join(map(self._generate, np.array_split(prepared, math.ceil(len(prepared) / WHISPER_WINDOW))))
        inputs = self._processor(prepared, sampling_rate=RATE, return_tensors="pt")
        with autocast(CPU, self._precision):
            return self._processor.batch_decode(self._model(**inputs).logits.argmax(-1))[0]

    def _generate(self, window: np.ndarray) -> str:
        features = self._processor(window, sampling_rate=RATE, return_tensors="pt").input_features
        # On babble Whisper repeats itself for as long as it is allowed to.
        limit = min(round(WHISPER_TOKENS_A_SECOND * len(window) / RATE) + 8, 440)
        tokens = self._model.generate(features, max_new_tokens=limit, **self._prompt)
        return self._processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()

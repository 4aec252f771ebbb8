"""Puts the two models together as a candidate voice."""

import json
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import safetensors.numpy
from pydantic import TypeAdapter

from edentts.model.speaking.models import is_large, load_models
from edentts.model.speaking.onnx_export import export_graphs
from edentts.model.vocoder.config import HifiGanConfig, VocoderConfig
from edentts.model.voice_folder import VoiceCard, write_voice
from edentts.stages import paths
from edentts.stages.corpus.sources import KNOWN_NAMES, STARTER
from edentts.stages.digests import path_digest
from edentts.stages.params import Params
from edentts.stages.runner import run_stage
from edentts.stages.starting_voice import starting_voice
from edentts.stages.tables import read_table
from edentts.stages.tracking import Run

SYNTHETIC = "trained_on_synthetic_speech"


def has_heard_synthetic_speech(params: Params) -> bool:
    inherited = params.start and starting_voice(params).card.provenance.get(SYNTHETIC)
    return bool(inherited) or STARTER in params.corpus.sources or "support" in set(read_table(paths.EXAMPLES).split)


def package(params: Params, run: Run) -> None:
    preset, sources = params.chosen, params.corpus.sources
    vocabulary = json.loads(paths.VOCABULARY.read_bytes())
    vocoder_training = asdict(preset.vocoder.training) if preset.vocoder and not params.vocoder else None
    provenance = {
        "edentts": version("edentts"),
        "preset": params.preset,
        "seed": params.seed,
        # A voice is passed around, so it carries no path or address of the user's.
        "corpora": [source if source in KNOWN_NAMES else "own" for source in sources],
        SYNTHETIC: has_heard_synthetic_speech(params),
        "examples_hash": path_digest(paths.EXAMPLES),
        "training": {"acoustic": asdict(preset.acoustic.training), "vocoder": vocoder_training},
    }
    vocoder: Any = TypeAdapter(VocoderConfig | HifiGanConfig).validate_json(paths.VOCODER_CONFIG.read_bytes())
    card = VoiceCard(params.mel, params.front_end, preset.acoustic.model, vocoder, **vocabulary, provenance=provenance)
    weights = {
        f"{model}.{name}": tensor
        for model, path in (("acoustic", paths.ACOUSTIC), ("vocoder", paths.VOCODER))
        for name, tensor in safetensors.numpy.load_file(path).items()
    }
    parts = {"weights": safetensors.numpy.save(weights)}
    models = load_models(card, parts["weights"])
    write_voice(paths.CANDIDATE, card, parts if is_large(models[0]) else parts | export_graphs(*models))
    run.log_metrics({"voice_bytes": sum(file.stat().st_size for file in paths.CANDIDATE.iterdir())})


if __name__ == "__main__":
    run_stage("package", package)

"""A voice as one graph with Piper's inputs, which Piper, wyoming-piper and sherpa-onnx load."""

import json
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import onnx
from onnx import compose, numpy_helper, parser
from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP

from edentts.model.errors import InputError, require
from edentts.model.files import replacing
from edentts.model.text.symbols import SymbolTable
from edentts.model.voice_folder import StoredVoice, VoiceCard

TOKENS = "tokens.txt"
# sherpa-onnx exits on a symbol of two characters, and Piper sends one only to a voice that asks for them.
PIPER_IDS = {symbol: ids for symbol, ids in DEFAULT_PHONEME_ID_MAP.items() if len(symbol) == 1}
PAUSE_SECONDS = 0.2  # these runtimes speak a sentence at a time, and by default put nothing between
# Piper's ids lose their marks and padding, and gain the leading space and the stop that the voice was trained with.
BEFORE = """before (int64[1, N] input, int64[1] input_lengths, float[3] scales {sid}) => () {{
    zero = Constant <value = int64[1] {{0}}> ()
    one = Constant <value = int64[1] {{1}}> ()
    last_place = Constant <value = int64[1] {{-1}}> ()
    row = Reshape (input, last_place)
    given = Slice (row, zero, input_lengths)
    ours = Gather (our_ids, given)
    known = GreaterOrEqual (ours, zero)
    said = Compress <axis = 0> (ours, known)
    opened = Concat <axis = 0> (space, said)
    last = Gather (opened, last_place)
    needs_stop = Gather (is_no_stop, last)
    closing = Compress <axis = 0> (stop, needs_stop)
    closed = Concat <axis = 0> (opened, closing)
    acoustic_tokens = Unsqueeze (closed, zero)
    acoustic_speakers = Identity ({speaker})
    length_scale = Gather (scales, one)
    token_shape = Shape (acoustic_tokens)
    acoustic_scales = Expand (length_scale, token_shape)
}}"""
# The level is kept within ±1, and a chunk without a sound is silent.
AFTER = """after () => (float[1, 1, L] output) {
    vocoder_mel = Identity (acoustic_mel)
    vocoder_log_pitch = Identity (acoustic_log_pitch)
    sounds = Gather (is_sound, closed)
    audible = ReduceMax (sounds)
    sizes = Abs (vocoder_samples)
    loudest = ReduceMax (sizes)
    ceiling = Constant <value = float[1] {1}> ()
    divisor = Max (loudest, ceiling)
    gain = Div (audible, divisor)
    levelled = Mul (vocoder_samples, gain)
    paused = Pad (levelled, pause)
    output = Unsqueeze (paused, zero)
}"""


def _check(card: VoiceCard) -> None:
    refusal = "Piper and sherpa-onnx cannot run this voice"
    require(
        card.text.tokens == "phonemes",
        f"{refusal}: it reads characters, and they would drop numbers and abbreviations; build it with phonemes",
    )
    foreign = [symbol for symbol in card.symbols if symbol.isalpha() and symbol not in PIPER_IDS]
    require(not foreign, f"{refusal}: Piper's table lacks its phonemes {' '.join(foreign)}; speak it with edentts")
    require(
        len(SymbolTable(card.symbols).encode(" .")) == 2,
        f"{refusal}: it never learned a full stop; build it from transcripts with punctuation",
    )


def _tables(card: VoiceCard) -> dict[str, np.ndarray]:
    """Every voice takes Piper's usual ids, so all can share one tokens.txt."""
    table = SymbolTable(card.symbols)
    our_ids = np.full(max(ids[0] for ids in PIPER_IDS.values()) + 1, -1, np.int64)
    for symbol, (piper_id,) in PIPER_IDS.items():
        our_ids[piper_id] = -1 if symbol in "_^$" else next(iter(table.encode(symbol)), -1)
    return {
        "our_ids": our_ids,
        "space": np.array(table.encode(" "), np.int64),
        "stop": np.array(table.encode("."), np.int64),
        "is_no_stop": np.array([symbol not in ".?!,;: " for symbol in card.symbols]),
        "is_sound": np.array([symbol.isalpha() for symbol in card.symbols], np.float32),
        "pause": np.array([0, 0, 0, round(PAUSE_SECONDS * card.mel.sample_rate)], np.int64),
    }


def _joined(card: VoiceCard, graphs: dict[str, bytes]) -> onnx.ModelProto:
    several = len(card.speakers) > 1
    acoustic, vocoder = (compose.add_prefix(onnx.load_from_string(graphs[part]), f"{part}_") for part in graphs)
    before = parser.parse_graph(BEFORE.format(sid=", int64[1] sid" * several, speaker="sid" if several else "zero"))
    after = parser.parse_graph(AFTER)
    nodes = [*before.node, *acoustic.graph.node, *after.node[:2], *vocoder.graph.node, *after.node[2:]]
    tables = [numpy_helper.from_array(table, name) for name, table in _tables(card).items()]
    weights = [*tables, *acoustic.graph.initializer, *vocoder.graph.initializer]
    graph = onnx.helper.make_graph(nodes, "edentts", before.input, after.output, weights)
    model = onnx.helper.make_model(graph, opset_imports=acoustic.opset_import, ir_version=acoustic.ir_version)
    metadata = {
        "model_type": "vits",
        "comment": "piper",  # what sherpa-onnx looks for
        "language": card.text.language,
        "voice": card.text.language,
        "has_espeak": 1,
        "n_speakers": len(card.speakers),
        "sample_rate": card.mel.sample_rate,
    }
    onnx.helper.set_model_props(model, {name: str(value) for name, value in metadata.items()})
    return model


def _config(card: VoiceCard, name: str) -> dict[str, object]:
    family, _, region = card.text.language.partition("-")
    speakers = {speaker: index for index, speaker in enumerate(card.speakers)}
    return {
        "dataset": name,
        "audio": {"sample_rate": card.mel.sample_rate, "quality": "medium"},
        "espeak": {"voice": card.text.language},
        "language": {"code": f"{family}_{region.upper()}" if len(region) == 2 else family},
        "inference": {"noise_scale": 0, "length_scale": 1, "noise_w": 0},
        "phoneme_type": "espeak",
        "num_symbols": len(_tables(card)["our_ids"]),
        "num_speakers": len(speakers),
        "speaker_id_map": speakers if len(speakers) > 1 else {},
        "phoneme_id_map": PIPER_IDS,
    }


def _graphs(stored: StoredVoice) -> dict[str, bytes]:
    if stored.has_graphs:
        return stored.graphs()
    from edentts.model.speaking.models import load_models
    from edentts.model.speaking.onnx_export import export_graphs

    return export_graphs(*load_models(stored.card, stored.read("weights")))


def export_for_piper(stored: StoredVoice, target: Path) -> list[Path]:
    """Returns the three files that it wrote. A failure leaves none."""
    require(target.suffix == ".onnx", f"{target}: the name must end in .onnx")
    _check(stored.card)
    tokens, listing = target.with_name(TOKENS), "".join(f"{s} {i}\n" for s, (i,) in PIPER_IDS.items())
    require(
        not tokens.is_file() or tokens.read_bytes() == listing.encode(),
        f"{tokens} belongs to another model; export to another folder",
    )
    files = {
        tokens: listing.encode(),
        target.with_suffix(".onnx.json"): json.dumps(_config(stored.card, target.stem), indent=2).encode(),
        target: _joined(stored.card, _graphs(stored)).SerializeToString(),
    }
    try:
        with ExitStack() as writing:
            for path, content in files.items():
                writing.enter_context(replacing(path)).write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {target}; choose a writable folder on a disk with room") from error
    return list(reversed(files))

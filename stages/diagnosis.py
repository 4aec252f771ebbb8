"""Why a voice babbles, most telling evidence first."""

from typing import Any

from edentts.stages.params import Params

MINUTES_FOR_PHONEMES, MINUTES_FOR_CHARACTERS = 10, 300
FEWEST_STEPS = 400
LOST_FORWARD_SUM = 3.0  # it starts above 4, and ends near 1.5 when the alignment is found
LOST_VOCODER_MEL = 0.6


def likely_cause(
    params: Params, evaluation: dict[str, Any], minutes: float, forward_sum_loss: float, vocoder_mel_loss: float
) -> str:
    preset, recordings_wer = params.chosen, evaluation["recordings"]["wer"]
    prefix = f"presets.{params.preset}"
    if preset.max_wer is not None and recordings_wer > preset.max_wer:
        return (
            f"the recordings themselves score {recordings_wer:.0f}%, so their transcripts do not match them, or they "
            f"are noisy or not in {params.text.language} (text.language); compare them in the evaluate run's "
            "transcripts.json (`edentts ui`)"
        )
    if minutes < MINUTES_FOR_PHONEMES:
        return f"{minutes} minutes of speech is too little; record 30 or more"
    if preset.tokens == "characters" and minutes < MINUTES_FOR_CHARACTERS:
        return f"{minutes:.0f} minutes is too little to learn spelling from; set {prefix}.tokens to phonemes"
    if preset.acoustic.training.steps < FEWEST_STEPS:
        return f"training was too short; raise {prefix}.acoustic.training.steps"
    if forward_sum_loss > LOST_FORWARD_SUM:
        return (
            "no alignment was found; check for clips with the wrong transcript, restore any changed acoustic or "
            "energy setting, or try another seed"
        )
    if vocoder_mel_loss > LOST_VOCODER_MEL:
        return f"the vocoder is undertrained; raise {prefix}.vocoder.training.steps"
    return "too little or too noisy speech for this preset; add clean recordings, or train for more steps"

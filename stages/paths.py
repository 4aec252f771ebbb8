"""Where things are, from the project's root. A test holds `dvc.yaml` to these."""

from pathlib import Path

PARAMS = Path("params.yaml")
GRAPH = Path("dvc.yaml")

FINGERPRINTS = Path("data/fingerprints.json")
MANIFEST = Path("data/manifest.jsonl")
RECORDINGS = Path("data/recordings.jsonl")
SPLITS = Path("data/splits.jsonl")
TEXT = Path("data/text.jsonl")
FEATURES = Path("data/features")
FEATURES_RECIPE = Path("data/features_recipe.txt")
EXAMPLES = Path("data/examples.jsonl")
ENERGY_WEIGHTS = Path("data/energy_weights.safetensors")
HELD_OUT = Path("held_out.json")
DOWNLOAD_FINDINGS = Path("data/download_findings.json")
NORMALIZE_FINDINGS = Path("data/normalize_findings.json")

COMMANDS = Path("data/commands.jsonl")
COMMAND_FEATURES = Path("data/command_features")
COMMAND_FEATURES_RECIPE = Path("data/command_features_recipe.txt")
COMMAND_EXAMPLES = Path("data/command_examples.jsonl")
RECOGNIZERS = Path("recognizers")
RECOGNIZER_METRICS = Path("metrics/recognizers.json")
SPOKEN_COMMANDS = Path("metrics/spoken_commands.json")

ACOUSTIC = Path("trained/acoustic.safetensors")
VOCABULARY = Path("trained/vocabulary.json")
VOCODER = Path("trained/vocoder.safetensors")
VOCODER_CONFIG = Path("trained/vocoder.json")
CANDIDATE = Path("trained/candidate")
SUSPECTS = Path("trained/suspects.jsonl")
SUSPECTS_PAGE = Path("trained/suspects.html")

CORPUS_METRICS = Path("metrics/corpus.json")
ACOUSTIC_CURVES = Path("metrics/acoustic_curves.csv")
VOCODER_CURVES = Path("metrics/vocoder_curves.csv")
EVALUATION = Path("metrics/evaluation.json")
ABLATION = Path("metrics/ablation.json")
ABLATION_PLOT = Path("metrics/ablation.png")

# No stage names the rest as an output, so DVC never deletes them.
VOICE = Path("voice")
INCOMING = Path("incoming")
RETRAINING = Path("retraining")
MLFLOW_DATABASE = Path("mlflow.db")
MLFLOW_ARTIFACTS = Path("mlruns")
STATE = Path(".edentts")
DOWNLOADS = STATE / "downloads"
CHECKPOINTS = STATE / "checkpoints"
DIGESTS = STATE / "digests.sqlite"
OPEN_BUILD = STATE / "open_build.json"
PUBLISHED = STATE / "published"
PRIVATE_URLS = STATE / "private_urls.txt"
LOCK = STATE / "stage.lock"
VOICE_LOCK = STATE / "voice.lock"

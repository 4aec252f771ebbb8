# Stages run as modules, so this graph serves a checkout and an installed package alike.
stages:
  fingerprint:
    desc: Check the settings, and hash the code, the corpora and the starting voice
    cmd: python -m edentts.stages.fingerprint
    always_changed: true
    outs:
      - data/fingerprints.json: {cache: false}

  download:
    desc: Fetch the corpora and write the manifest
    cmd: python -m edentts.stages.download
    params:
      - corpus
      - start
      - presets.${preset}.held_out
      - data/fingerprints.json: [code.download, corpus]
    outs:
      - data/manifest.jsonl
      - data/recordings.jsonl
      - data/splits.jsonl
      - data/download_findings.json
      - held_out.json: {cache: false, persist: true}

  normalize:
    desc: Turn transcripts into spoken text and tokens
    cmd: python -m edentts.stages.normalize
    deps: [data/manifest.jsonl]
    params:
      - text
      - presets.${preset}.tokens
      - data/fingerprints.json: [code.normalize]
    outs: [data/text.jsonl, data/normalize_findings.json]

  features:
    desc: Extract mel spectrograms and pitch
    cmd: python -m edentts.stages.features
    deps: [data/recordings.jsonl]
    params:
      - mel
      - trim
      - data/fingerprints.json: [code.features]
    # Kept from run to run, so that only new recordings cost any work.
    outs:
      - data/features: {persist: true}
      - data/features_recipe.txt: {persist: true}

  energy:
    desc: Audit the corpus, and precompute the energy weights
    cmd: python -m edentts.stages.energy
    deps: [data/text.jsonl, data/features, data/download_findings.json, data/normalize_findings.json]
    params:
      - energy
      - presets.${preset}.acoustic.model.frames_per_step
      - data/fingerprints.json: [code.energy]
    outs: [data/examples.jsonl, data/energy_weights.safetensors]
    metrics:
      - metrics/corpus.json: {cache: false}

  # Before the long training, so that a HiFi-GAN that cannot be used stops the build early.
  train_vocoder:
    desc: Train the vocoder, or take the named HiFi-GAN
    cmd: python -m edentts.stages.train_vocoder
    deps: [data/splits.jsonl, data/features]
    params:
      - seed
      - hardware
      - vocoder
      - presets.${preset}.vocoder
      - data/fingerprints.json: [code.train_vocoder, vocoder, start]
    outs:
      - trained/vocoder.safetensors
      - trained/vocoder.json
      - metrics/vocoder_curves.csv: {cache: false}

  train_acoustic:
    desc: Train Eden-TTS
    cmd: python -m edentts.stages.train_acoustic
    deps: [data/examples.jsonl, data/features, data/energy_weights.safetensors]
    params:
      - seed
      - hardware
      - presets.${preset}.acoustic
      - data/fingerprints.json: [code.train_acoustic, start]
    outs:
      - trained/acoustic.safetensors
      - trained/vocabulary.json
      - metrics/acoustic_curves.csv: {cache: false}

  package:
    desc: Put the two models together as a candidate voice
    cmd: python -m edentts.stages.package
    deps:
      - trained/vocoder.safetensors
      - trained/vocoder.json
      - trained/acoustic.safetensors
      - trained/vocabulary.json
      - data/examples.jsonl
    params:
      - corpus.sources
      - preset
      - seed
      - text
      - mel
      - presets.${preset}.tokens
      - presets.${preset}.acoustic
      - presets.${preset}.vocoder
      - data/fingerprints.json: [code.package]
    outs: [trained/candidate]

  review:
    desc: Rank the clips whose text may not match their audio
    cmd: python -m edentts.stages.review
    deps: [trained/candidate, data/text.jsonl, data/examples.jsonl, data/features, data/energy_weights.safetensors]
    params:
      - data/fingerprints.json: [code.review]
    outs: [trained/suspects.jsonl, trained/suspects.html]

  evaluate:
    desc: Score the candidate and the recordings on held-out sentences
    cmd: python -m edentts.stages.evaluate
    deps: [trained/candidate, data/examples.jsonl, data/features]
    params:
      - evaluation
      - presets.${preset}.test_sentences
      - retrain.gate
      - data/fingerprints.json: [code.evaluate, start]
    metrics:
      - metrics/evaluation.json: {cache: false}

  publish:
    desc: Replace voice/ if the candidate is new and intelligible
    cmd: python -m edentts.stages.publish
    always_changed: true
    deps:
      - trained/candidate
      - trained/suspects.jsonl
      - metrics/evaluation.json
      - metrics/corpus.json
      - metrics/acoustic_curves.csv
      - metrics/vocoder_curves.csv

plots:
  - Mel loss:
      x: step
      y:
        metrics/acoustic_curves.csv: [train_mel_loss, val_mel_loss]
  - Duration loss:
      x: step
      y:
        metrics/acoustic_curves.csv: [train_duration_loss, val_duration_loss]
  - Total loss:
      x: step
      y:
        metrics/acoustic_curves.csv: [train_total_loss, val_total_loss]
  - Vocoder loss:
      x: step
      y:
        metrics/vocoder_curves.csv: [train_total_loss, val_total_loss]

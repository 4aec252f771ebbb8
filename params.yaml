# Every setting of a build. Change one and run `dvc repro`.
format: 1

corpus:
  # Folders, archives, URLs, or the names starter (synthetic), ljspeech and arctic-slt.
  sources:
    - starter
  starter_seed: 0
  test_share: 0.035
  validation_share: 0.015

preset: fast  # one of `presets` below
seed: 0

hardware:
  device: auto  # auto, cpu or cuda
  precision: auto  # auto, fp32 or bf16

text:
  tokens: phonemes  # or characters, given many hours of speech

# HiFi-GAN's settings.
mel:
  sample_rate: 22050
  fft_size: 1024
  hop: 256
  bands: 80
  max_hz: 8000

trim:
  silence_db: 40  # the ends of a clip are cut where they are this far below its loudest frame
  margin_seconds: 0.05
  max_clip_seconds: 30

energy:
  g: 0.2  # the width of the diagonal band in Eq. 3

evaluation:
  recognizer: facebook/wav2vec2-base-960h  # a CTC model on Hugging Face, or its folder

presets:
  fast:
    acoustic:
      model:
        frames_per_step: 2
        inverse_variance: 0.2
        likeness_weight: 0.5
        text_encoder: {blocks: 4, width: 192, kernel: 5, expansion: 2, dropout: 0.2}
        mel_encoder: {blocks: 2, width: 96, kernel: 3, expansion: 2, dropout: 0}
        duration_predictor: {blocks: 2, width: 96, kernel: 3, expansion: 2, dropout: 0.1}
        decoder: {blocks: 5, width: 192, kernel: 5, expansion: 2, dropout: 0.1}
      loss: {mel: 4, duration: 1, pitch: 0.5, forward_sum: 1}
      training:
        steps: 2000
        batch_frames: 3000
        learning_rate: 0.004
        weight_decay: 0.15
        warmup_steps: 60
        validate_every: 100
    vocoder:
      model:
        envelope_bands: 96
        stack: {blocks: 3, width: 128, kernel: 5, expansion: 2, dropout: 0}
      training:
        steps: 3000
        batch_frames: 768
        learning_rate: 0.003
        weight_decay: 0.05
        warmup_steps: 50
        validate_every: 200
    previews: 4  # how many times training logs pictures and samples
    test_sentences: 40
    max_wer: 50  # a voice with more word errors in a hundred is not published

  # Runs the real code in seconds, and babbles. For tests.
  tiny:
    acoustic:
      model:
        frames_per_step: 2
        inverse_variance: 0.2
        likeness_weight: 0.5
        text_encoder: {blocks: 1, width: 32, kernel: 5, expansion: 2, dropout: 0.1}
        mel_encoder: {blocks: 1, width: 32, kernel: 3, expansion: 2, dropout: 0}
        duration_predictor: {blocks: 1, width: 32, kernel: 3, expansion: 2, dropout: 0.1}
        decoder: {blocks: 1, width: 32, kernel: 5, expansion: 2, dropout: 0.05}
      loss: {mel: 4, duration: 1, pitch: 0.5, forward_sum: 1}
      training:
        steps: 100
        batch_frames: 1000
        learning_rate: 0.01
        weight_decay: 0.1
        warmup_steps: 5
        validate_every: 25
    vocoder:
      model:
        envelope_bands: 32
        stack: {blocks: 1, width: 32, kernel: 3, expansion: 2, dropout: 0}
      training:
        steps: 50
        batch_frames: 192
        learning_rate: 0.01
        weight_decay: 0.05
        warmup_steps: 5
        validate_every: 25
    previews: 2
    test_sentences: 2
    max_wer: null

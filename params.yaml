# Every setting of a build. Change one and run `dvc repro`.
format: 1

corpus:
  # Folders, listing files, archives, URLs, or the names starter (synthetic), ljspeech and arctic-slt.
  sources:
    - starter
  starter_seed: 0
  test_share: 0.035
  validation_share: 0.015

name: edentts  # of the voice, in the MLflow model registry; null registers nothing
preset: fast  # one of `presets` below
seed: 0
vocoder: null  # a HiFi-GAN to use in place of training a vocoder: its folder, an archive, a URL, or hf:OWNER/NAME
start: null  # a voice folder to go on from. The last source then counts as new, and makes up half of training

hardware:
  device: auto  # auto, cpu or cuda
  precision: auto  # auto, fp32, bf16 or fp16
  compile: auto  # auto, always or never
  frames_at_once: null  # a larger batch is taken in parts; null follows the device's memory
  processes: 1  # on each machine: one for each GPU
  machines: 1
  first_machine: null  # HOST:PORT, where several machines meet

text:
  language: en-us  # one of espeak-ng's, such as es, de or pt-br
  lexicon: {}  # a respelling or /IPA/ for a word or phrase, as in {nginx: engine x, Nguyen: /wɪn/}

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
  recognizer: auto  # wav2vec 2.0 for English, else Whisper; or a CTC or Whisper model on Hugging Face, or its folder

retrain:
  cron: 0 3 * * *  # when `edentts schedule` looks in incoming/, in local time
  settle_seconds: 120  # files count as arrived once nothing has changed for this long
  steps_share: 0.25  # of the preset's steps
  learning_rate_share: 0.75
  gate:  # what a voice that has a `start` must pass
    sentences: 40  # held-out ones, that each speaker says
    max_wer: 25  # for a new speaker
    max_recordings_wer: 60  # for the new recordings, against their transcripts
    max_mos_drop: 0.2  # of an old speaker's predicted MOS
    max_pitch_shift: 1.5  # of an old speaker, in semitones

presets:
  fast:
    tokens: phonemes  # or characters, given many hours of speech
    support_below_minutes: 30  # less English speech than this trains beside the synthetic starter corpus
    held_out: null  # fixed numbers of sentences, in place of the corpus's shares
    acoustic:
      model:
        embedding: 192
        frames_per_step: 2
        attention: energy
        durations: paths
        positions: true
        inverse_variance: 0.1
        time_offset: 0.5
        likeness_weight: 0.5
        harmonics: true
        sharpening: 0.3
        steady_pitch: true
        text_encoder: {kind: separable, blocks: 4, width: 192, hidden: 384, kernel: 5, dropout: 0.2}
        mel_encoder: {kind: separable, blocks: 2, width: 96, hidden: 192, kernel: 3, dropout: 0}
        duration_predictor: {kind: separable, blocks: 2, width: 96, hidden: 192, kernel: 3, dropout: 0.1}
        decoder: {kind: separable, blocks: 5, width: 192, hidden: 384, kernel: 5, dropout: 0.1}
        postnet: null
      loss: {errors: swapped, mel: 4, duration: 1, pitch: 0.5, forward_sum: 1, guided: 0}
      training:
        steps: 2000  # for an hour of speech
        growth: 0.5  # and times this power of the hours, from 10 minutes to 24 hours
        batch: 3000
        batch_unit: frames
        optimizer: muon
        learning_rate: 0.004
        weight_decay: 0.15
        warmup_steps: 60
        validate_every: 100
    vocoder:
      model:
        envelope_bands: 96
        purity: 1
        stack: {kind: separable, blocks: 3, width: 128, hidden: 256, kernel: 5, dropout: 0}
      training:
        steps: 3000
        growth: 0.25
        batch: 384
        batch_unit: frames
        optimizer: muon
        learning_rate: 0.003
        weight_decay: 0.05
        warmup_steps: 50
        validate_every: 200
    previews: 4  # how many times training logs pictures and samples
    test_sentences: 40
    max_wer: 50  # a voice with more word errors in a hundred is not published

  # Larger models, trained for longer.
  studio:
    tokens: phonemes
    support_below_minutes: 120
    held_out: null
    acoustic:
      model:
        embedding: 256
        frames_per_step: 2
        attention: energy
        durations: paths
        positions: true
        inverse_variance: 0.1
        time_offset: 0.5
        likeness_weight: 0.5
        harmonics: true
        sharpening: 0.3
        steady_pitch: true
        word_gap: 0.012  # seconds
        text_encoder: {kind: separable, blocks: 4, width: 256, hidden: 512, kernel: 5, dropout: 0.25}
        mel_encoder: {kind: separable, blocks: 2, width: 96, hidden: 192, kernel: 3, dropout: 0}
        duration_predictor: {kind: separable, blocks: 2, width: 96, hidden: 192, kernel: 3, dropout: 0.1}
        decoder: {kind: separable, blocks: 6, width: 256, hidden: 512, kernel: 5, dropout: 0.1}
        postnet: null
      loss: {errors: swapped, mel: 4, duration: 1, pitch: 0.5, forward_sum: 1, guided: 0}
      training:
        steps: 5000
        growth: 0.5
        batch: 3000
        batch_unit: frames
        optimizer: muon
        learning_rate: 0.003
        weight_decay: 0.2
        warmup_steps: 60
        validate_every: 250
    vocoder:
      model:
        envelope_bands: 160
        purity: 1
        stack: {kind: separable, blocks: 4, width: 192, hidden: 384, kernel: 5, dropout: 0}
      training:
        steps: 6000
        growth: 0.25
        batch: 384
        batch_unit: frames
        optimizer: muon
        learning_rate: 0.002
        weight_decay: 0.05
        warmup_steps: 50
        validate_every: 500
    previews: 6
    test_sentences: 100
    max_wer: 50

  # Eden-TTS as published, for LJ Speech and a GPU.
  paper:
    tokens: characters
    held_out: {test: 500, validation: 100}
    acoustic:
      model:
        embedding: 512
        frames_per_step: 1
        attention: energy
        inverse_variance: 0.2
        time_offset: 0
        likeness_weight: 0
        harmonics: false
        text_encoder: {kind: transformer, blocks: 6, width: 384, hidden: 1024, kernel: 9, dropout: 0.2}
        mel_encoder: {kind: residual, blocks: 3, width: 512, kernel: 5, dropout: 0.1}
        duration_predictor: {kind: normed, blocks: 2, width: 256, kernel: 3, dropout: 0.5}
        decoder: {kind: residual, blocks: 6, width: 512, kernel: 5, dropout: 0.1}
        postnet: {kind: normed, blocks: 4, width: 512, kernel: 5, dropout: 0.5}  # a fifth layer gives the mel
      loss: {errors: paper, mel: 1, duration: 1, pitch: 0, forward_sum: 0, guided: 0}
      training:
        steps: 150000
        batch: 96
        batch_unit: clips
        optimizer: adam
        learning_rate: 0.0001
        weight_decay: 0
        warmup_steps: 0
        validate_every: 1000
    vocoder: null  # it trains none, and needs `vocoder` above
    previews: 30
    test_sentences: 500
    max_wer: 50

  # Runs the real code in seconds, and babbles. For tests.
  tiny:
    tokens: phonemes
    held_out: null
    acoustic:
      model:
        embedding: 32
        frames_per_step: 2
        attention: energy
        durations: paths
        positions: true
        inverse_variance: 0.2
        time_offset: 0.5
        likeness_weight: 0.5
        harmonics: true
        sharpening: 0.3
        steady_pitch: true
        word_gap: 0.012
        text_encoder: {kind: separable, blocks: 1, width: 32, hidden: 64, kernel: 5, dropout: 0.1}
        mel_encoder: {kind: separable, blocks: 1, width: 32, hidden: 64, kernel: 3, dropout: 0}
        duration_predictor: {kind: separable, blocks: 1, width: 32, hidden: 64, kernel: 3, dropout: 0.1}
        decoder: {kind: separable, blocks: 1, width: 32, hidden: 64, kernel: 5, dropout: 0.05}
        postnet: null
      loss: {errors: swapped, mel: 4, duration: 1, pitch: 0.5, forward_sum: 1, guided: 0}
      training:
        steps: 100
        batch: 1000
        batch_unit: frames
        optimizer: muon
        learning_rate: 0.01
        weight_decay: 0.1
        warmup_steps: 5
        validate_every: 25
    vocoder:
      model:
        envelope_bands: 32
        purity: 1
        stack: {kind: separable, blocks: 1, width: 32, hidden: 64, kernel: 3, dropout: 0}
      training:
        steps: 50
        batch: 192
        batch_unit: frames
        optimizer: muon
        learning_rate: 0.01
        weight_decay: 0.05
        warmup_steps: 5
        validate_every: 25
    previews: 2
    test_sentences: 2
    max_wer: null

stages:
  download_commands:
    desc: Fetch the spoken commands, and split them
    cmd: python -m edentts.stages.download_commands
    params:
      - commands.source
      - commands.words
      - data/fingerprints.json: [code.download_commands, commands]
    outs: [data/commands.jsonl]

  command_features:
    desc: Resample the commands to 8 kHz, extract their mels, and draw the corpus
    cmd: python -m edentts.stages.command_features
    deps: [data/commands.jsonl]
    params:
      - commands.min_seconds
      - data/fingerprints.json: [code.command_features]
    outs:
      - data/command_features: {persist: true}
      - data/command_features_recipe.txt: {persist: true}
      - data/command_examples.jsonl

  train_recognizer:
    matrix:
      attention: [luong, bahdanau]
      loss: [ctc, ce]
    desc: Train one recognizer
    cmd: python -m edentts.stages.train_recognizer ${item.attention}-${item.loss}
    deps: [data/command_examples.jsonl, data/command_features]
    params:
      - seed
      - hardware
      - commands.model
      - commands.training
      - data/fingerprints.json: [code.train_recognizer]
    outs:
      - recognizers/${item.attention}-${item.loss}
      - metrics/${item.attention}-${item.loss}_curves.csv: {cache: false}

  compare_recognizers:
    desc: Score the four recognizers on the test list
    cmd: python -m edentts.stages.compare_recognizers
    deps:
      - recognizers/luong-ctc
      - recognizers/bahdanau-ctc
      - recognizers/luong-ce
      - recognizers/bahdanau-ce
      - data/command_examples.jsonl
      - data/command_features
    params:
      - data/fingerprints.json: [code.compare_recognizers]
    metrics:
      - metrics/recognizers.json: {cache: false}

  say_commands:
    desc: Have the voice say each command, and count those that are recognised
    cmd: python -m edentts.stages.say_commands
    deps: [trained/candidate, recognizers, metrics/recognizers.json]
    params:
      - data/fingerprints.json: [code.say_commands]
    metrics:
      - metrics/spoken_commands.json: {cache: false}

plots:
  - Recognizer loss:
      x: step
      y:
        metrics/luong-ctc_curves.csv: val_total_loss
        metrics/bahdanau-ctc_curves.csv: val_total_loss
        metrics/luong-ce_curves.csv: val_total_loss
        metrics/bahdanau-ce_curves.csv: val_total_loss

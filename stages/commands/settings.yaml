# The four recognizers of spoken commands.
commands:
  source: speech-commands  # a folder of word folders, an archive, a URL, or speech-commands
  words: []  # the folders to learn; none means all
  min_seconds: 1  # shorter training clips are dropped, as in the paper
  model:
    channels: 32
    stack: {kind: separable, blocks: 3, width: 96, hidden: 192, kernel: 7, dropout: 0.1}
    width: 96
    decoder_steps: 5
    luong_score: general  # dot, general or concat
    luong_window: global  # global, or a local one: monotonic or predictive
    local_reach: 4
  training:
    steps: 3500
    batch: 48
    batch_unit: clips
    optimizer: muon
    learning_rate: 0.006
    weight_decay: 0.15
    warmup_steps: 50
    validate_every: 500

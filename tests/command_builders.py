"""A fake corpus of commands, in which each word is a tune that every speaker hums at their own pitch."""

import numpy as np
import soundfile

RATE = 16_000
TUNES = {"up": (0.6, 1.6), "down": (1.6, 0.6), "go_on": (1, 1)}


def command(folder_name, hertz, seconds=1.0, rate=RATE):
    length = int(0.4 * rate)
    phase = 2 * np.pi * np.cumsum(hertz * np.linspace(*TUNES[folder_name], length)) / rate
    tune = 0.2 * np.hanning(length) * sum(np.sin(k * phase) / k for k in range(1, 6))
    samples = np.random.default_rng(int(hertz)).normal(0, 0.001, int(seconds * rate))
    samples[-length - rate // 10 : -rate // 10] += tune
    return samples


def make_commands(folder, speakers=12, lists=True):
    for word in TUNES:
        (folder / word).mkdir(parents=True)
        for speaker in range(speakers):
            soundfile.write(folder / word / f"s{speaker}_nohash_0.wav", command(word, 250 + 9 * speaker), RATE)
    for name, held_out in {"testing_list.txt": (3, 7), "validation_list.txt": (5,)}.items() if lists else ():
        (folder / name).write_text("".join(f"{word}/s{each}_nohash_0.wav\n" for word in TUNES for each in held_out))
    return folder

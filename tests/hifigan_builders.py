"""HiFi-GAN checkpoints with random weights."""

import json

import torch
from torch.nn import functional

MEL = {
    "sampling_rate": 22050,
    "n_fft": 1024,
    "win_size": 1024,
    "hop_size": 256,
    "num_mels": 80,
    "fmin": 0,
    "fmax": 8000,
}
V1 = {
    "resblock": "1",
    "upsample_initial_channel": 512,
    "upsample_rates": [8, 8, 2, 2],
    "upsample_kernel_sizes": [16, 16, 4, 4],
    "resblock_kernel_sizes": [3, 7, 11],
    "resblock_dilation_sizes": [[1, 3, 5]] * 3,
}
V3 = {
    "resblock": "2",
    "upsample_initial_channel": 256,
    "upsample_rates": [8, 8, 4],
    "upsample_kernel_sizes": [16, 16, 8],
    "resblock_kernel_sizes": [3, 5, 7],
    "resblock_dilation_sizes": [[1, 2], [2, 6], [3, 12]],
}
SMALL = V3 | {"upsample_initial_channel": 16}
FRAMES = torch.randn(1, 6, 80, generator=torch.Generator().manual_seed(0))


def make_hifigan(folder, config=SMALL):
    """Draws weights while it vocodes FRAMES by the paper's description, and saves them as the original code does."""
    tensors, random = {}, torch.Generator().manual_seed(0)

    def layer(name, first, second, kernel, outputs):
        direction, gain = (
            torch.randn(first, second, kernel, generator=random),
            torch.rand(first, 1, 1, generator=random),
        )
        bias = 0.1 * torch.randn(outputs, generator=random)
        tensors.update({f"{name}.weight_v": direction, f"{name}.weight_g": gain, f"{name}.bias": bias})
        return torch._weight_norm(direction, gain, 0), bias

    def convolve(x, name, outputs, kernel, dilation=1):
        return functional.conv1d(x, *layer(name, outputs, x.shape[1], kernel, outputs), 1, "same", dilation)

    x = convolve(FRAMES.mT, "conv_pre", config["upsample_initial_channel"], 7)
    for level, (rate, kernel) in enumerate(zip(config["upsample_rates"], config["upsample_kernel_sizes"], strict=True)):
        width = x.shape[1] // 2
        upsample = layer(f"ups.{level}", 2 * width, width, kernel, width)
        x, branches = (
            functional.conv_transpose1d(functional.leaky_relu(x, 0.1), *upsample, rate, (kernel - rate) // 2),
            [],
        )
        for branch, kernel in enumerate(config["resblock_kernel_sizes"]):
            y, block = x, f"resblocks.{3 * level + branch}"
            for step, dilation in enumerate(config["resblock_dilation_sizes"][branch]):
                update = y
                for name, spread in (
                    [("convs1", dilation), ("convs2", 1)] if config["resblock"] == "1" else [("convs", dilation)]
                ):
                    update = convolve(
                        functional.leaky_relu(update, 0.1), f"{block}.{name}.{step}", width, kernel, spread
                    )
                y = y + update
            branches.append(y)
        x = torch.stack(branches).mean(0)
    samples = convolve(functional.leaky_relu(x, 0.01), "conv_post", 1, 7).tanh()[:, 0]
    folder.mkdir(parents=True, exist_ok=True)
    torch.save({"generator": tensors}, folder / "generator_v3", _use_new_zipfile_serialization=False)
    (folder / "config.json").write_text(json.dumps(config | MEL))
    return samples

"""Short-time spectra: Hann frames of two hops, with two more hops for a filter to ring in."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Fourier(nn.Module):
    """A spectrum is its real and imaginary parts, [B, T, F] each, since ONNX has no complex numbers."""

    def __init__(self, hop: int) -> None:
        super().__init__()
        self.hop = hop

    def analyse(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        """From [B, T × hop]."""
        hops = functional.pad(samples, (self.hop // 2, self.hop // 2)).unflatten(1, (-1, self.hop))
        return self.transform(torch.cat([hops[:, :-1], hops[:, 1:]], 2))

    def synthesize(self, real: Tensor, imaginary: Tensor) -> Tensor:
        """Overlap-add, to [B, T × hop]."""
        first, *later = self.invert(real, imaginary)
        summed = functional.pad(first, (0, 0, 0, 3))
        for delay, quarter in enumerate(later, 1):
            summed = summed + functional.pad(quarter, (0, 0, delay, 3 - delay))
        return summed.flatten(1)[:, self.hop // 2 : -5 * self.hop // 2]

    def transform(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        spectra = torch.fft.rfft(frames * torch.hann_window(2 * self.hop, device=frames.device), 4 * self.hop)
        return spectra.real, spectra.imag

    def invert(self, real: Tensor, imaginary: Tensor) -> tuple[Tensor, ...]:
        """Each frame's four hops."""
        return torch.fft.irfft(torch.complex(real, imaginary)).chunk(4, 2)


class MatrixFourier(Fourier):
    """The same as matrix products, which every ONNX runtime does much faster than it does FFTs."""

    def __init__(self, hop: int) -> None:
        super().__init__(hop)
        fast, bins = Fourier(hop), torch.eye(2 * hop + 1)[None]
        self.to_real, self.to_imaginary = (nn.Buffer(each.contiguous()) for each in fast.transform(torch.eye(2 * hop)))
        waves = torch.stack(
            [torch.cat(fast.invert(*parts)[:2], 2)[0] for parts in ((bins, 0 * bins), (0 * bins, bins))]
        )
        self.even, self.odd = (nn.Buffer(waves[:, first::2].flatten(0, 1).contiguous()) for first in (0, 1))

    def transform(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        return frames @ self.to_real, frames @ self.to_imaginary

    def invert(self, real: Tensor, imaginary: Tensor) -> tuple[Tensor, ...]:
        # An even bin repeats itself in a frame's second half, and an odd one changes sign. That halves the work.
        even = torch.cat([real[..., ::2], imaginary[..., ::2]], 2) @ self.even
        odd = torch.cat([real[..., 1::2], imaginary[..., 1::2]], 2) @ self.odd
        return *(even + odd).chunk(2, 2), *(even - odd).chunk(2, 2)

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d

from edentts.model.eden.motion import blurred, sharpened, steadied


@given(st.integers(1, 40), st.integers(0, 20), st.sampled_from([1.0, 3.0]))
def test_a_blur_is_a_weighted_mean_of_the_real_frames(length, padding, deviation):
    frames = torch.randn(1, length + padding, 3, generator=torch.Generator().manual_seed(length))
    mask = (torch.arange(length + padding) < length)[None, :, None]
    real = frames[0, :length].numpy()
    total, weight = (gaussian_filter1d(each, deviation, 0, mode="constant", truncate=3) for each in (real, real**0))
    np.testing.assert_allclose(blurred(frames, mask, deviation)[0, :length], total / weight, atol=1e-5)


def test_sharpening_steepens_an_edge_and_leaves_steady_sound_alone():
    edge = torch.arange(-20.0, 20).sigmoid()[None, :, None]
    sharp = sharpened(edge, None, 0.3)
    assert sharp.diff(dim=1).max() > 1.1 * edge.diff(dim=1).max()
    torch.testing.assert_close(sharp[:, [0, -1]], edge[:, [0, -1]], atol=1e-4, rtol=0)


def test_steadying_removes_a_tremor_and_keeps_the_tune():
    frames = torch.arange(100.0)[None, :, None]
    tune = (frames / 12).sin()
    assert (steadied(tune + 0.2 * (-1) ** frames, None) - tune)[:, 5:-5].abs().max() < 0.02

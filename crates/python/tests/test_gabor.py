"""Every keyword of the Gabor filters reaches the library."""

import pickle

import cv2
import numpy as np
import pytest
import skimage
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import fftconvolve

import gaborface as gf


@pytest.fixture(scope="module")
def image():
    return skimage.data.camera()[100:170, 200:290]


def assert_close(ours, theirs):
    assert ours.shape == theirs.shape
    assert_allclose(ours, theirs, atol=1e-4 * np.abs(theirs).max())


def test_a_kernel_is_opencvs(image):
    settings = [(4, theta, 10, 0.5, 1) for theta in (0, 0.7)]
    kernels = [gf.GaborKernel(*one, shape=(15, 21)) for one in settings]
    theirs = [
        cv2.filter2D(image, cv2.CV_64F, cv2.getGaborKernel((21, 15), *one)) for one in settings
    ]
    assert_close(gf.gabor_filter(image, kernels), np.stack(theirs))
    assert_close(gf.gabor_filter(image, kernels[1]), theirs[1])


@pytest.mark.parametrize(
    ("border", "mode"),
    [("zero", "constant"), ("replicate", "nearest"), ("reflect", "reflect"), ("wrap", "wrap")],
)
def test_a_kernel_is_scikit_images(image, border, mode):
    for kernel, settings in [
        (gf.GaborKernel.from_bandwidth(0.2, 0.7, 1.5), {"bandwidth": 1.5}),
        (gf.GaborKernel.from_deviations(0.2, 0.7, 2, 3), {"sigma_x": 2, "sigma_y": 3}),
    ]:
        real, imaginary = skimage.filters.gabor(image / 1.0, 0.2, 0.7, mode=mode, **settings)
        ours = gf.gabor_filter(image, kernel, border=border, output="complex")
        assert_close(ours, real + 1j * imaginary)
        assert_close(kernel.taps(), skimage.filters.gabor_kernel(0.2, 0.7, **settings))


@pytest.mark.parametrize(("curvature", "span"), [(0, np.pi), (0.1, 2 * np.pi)])
def test_a_bank_is_the_papers_equation(image, curvature, span):
    y, x = np.mgrid[-4:5, -6:7]
    expected = []
    for k in 1, 1 / 2:
        for angle in np.arange(3) * span / 3:
            v = y * np.cos(angle) - x * np.sin(angle)
            u = x * np.cos(angle) + y * np.sin(angle) + curvature * v**2
            envelope = k**2 / 4 * np.exp(-(k**2) * (u**2 + (0.8 * v) ** 2) / 8)
            kernel = envelope * (np.exp(1j * k * u) - np.exp(-2))
            expected.append(fftconvolve(image, kernel, "same"))
    settings = {"scales": 2, "orientations": 3, "sigma": 2, "max_frequency": 1, "spacing": 2}
    settings |= {"curvature": curvature, "aspect_ratio": 0.8, "kernel_shape": (9, 13)}
    for output, part in ("complex", np.asarray), ("modulus", np.abs), ("real", np.real):
        assert_close(gf.gabor_bank(image, output=output, **settings), part(expected))
    assert len(gf.gabor_bank(image, curvature=curvature)) == (80 if curvature else 40)


def test_a_kernel_pickles_and_prints_as_its_call():
    kernel = gf.GaborKernel(3, 1, 8, 0.5, 2, shape=(5, 7), gain=2, dc=0.1, curvature=0.1)
    for copy in pickle.loads(pickle.dumps(kernel)), eval(f"gf.{kernel!r}"):
        assert copy == kernel != gf.GaborKernel(3, 1, 8)
        assert_array_equal(copy.taps(), kernel.taps())


def test_a_bad_setting_is_named(image):
    for words, attempt in [
        ("border.*replicate", lambda: gf.gabor_bank(image, border="edge")),
        ("output.*modulus", lambda: gf.gabor_bank(image, output="phase")),
        ("scales", lambda: gf.gabor_bank(image, scales=0)),
        ("sigma", lambda: gf.GaborKernel(-1, 0, 8)),
        ("kernels", lambda: gf.gabor_filter(image, [])),
    ]:
        with pytest.raises(gf.InputError, match=words):
            attempt()

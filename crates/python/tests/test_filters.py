"""Arrays in and out, and the numbers of scikit-image and SciPy."""

from functools import partial

import numpy as np
import pytest
import scipy.fft
import skimage
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter

import gaborface as gf

EYES = ((10, 12), (30, 14))
FILTERS = {
    "lbp": partial(gf.local_binary_pattern, P=8, R=1.5),
    "ltp": partial(gf.local_ternary_pattern, P=8, R=2, threshold=5),
    "lighting": gf.normalise_lighting,
    "align": partial(gf.align, eyes=EYES, shape=(24, 20), eye_distance=10, eye_row=8),
    "resize": partial(gf.resize, shape=(17, 50)),
    "dct": gf.local_dct,
    "bank": partial(gf.gabor_bank, scales=2, curvature=0.1),
    "gabor": partial(gf.gabor_filter, kernels=gf.GaborKernel(2, 1, 5), output="complex"),
}
each_filter = pytest.mark.parametrize("apply", FILTERS.values(), ids=FILTERS)


@pytest.fixture(scope="module")
def stack():
    return np.random.default_rng(0).integers(0, 256, (2, 3, 36, 44), np.uint8)


@pytest.mark.parametrize("method", ["default", "ror", "uniform", "nri_uniform", "var"])
@pytest.mark.parametrize(("P", "R"), [(8, 1), (8, 2), (12, 1.5), (24, 3)])
def test_lbp_is_scikit_images_on_its_sample_images(method, P, R):
    for image in skimage.data.brick()[:200], skimage.data.camera()[:200], skimage.data.page():
        ours = gf.local_binary_pattern(image, P, R, method)
        theirs = skimage.feature.local_binary_pattern(image, P, R, method)
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        # Where a compiler fuses scikit-image's multiplications and additions, ties fall otherwise.
        assert np.isclose(ours, theirs, rtol=1e-9, atol=1e-9, equal_nan=True).mean() >= 0.99


@pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern` to floating-point")
@pytest.mark.parametrize("dtype", [bool, "i1", "u2", ">u2", "i8", "f2", "f4", "f8"])
def test_lbp_takes_every_real_type(dtype, stack):
    image = (stack[0, 0] % 100 * (stack[0, 1] > 60)).astype(dtype)
    expected = skimage.feature.local_binary_pattern(image, P=4, R=1)
    assert_array_equal(gf.local_binary_pattern(image, P=4, R=1), expected)


def test_ternary_codes_are_as_worked_out_by_hand():
    codes = gf.local_ternary_pattern([[0, 59, 0], [49, 54, 54], [0, 57, 0]], 4, 1, 5)
    assert codes[:, 1, 1].tolist() == [0b0010, 0b0100]


def test_the_dct_is_scipys(stack):
    blocks = stack[0, 0, :32, :40].reshape(4, 8, 5, 8).transpose(0, 2, 1, 3)
    whole = scipy.fft.dctn(blocks.astype(float), axes=(2, 3), norm="ortho")
    ours = gf.local_dct(stack[0, 0, :32, :40], coefficients=4, skip=0)
    assert_allclose(ours, whole[..., [0, 0, 1, 2], [0, 1, 0, 0]], atol=1e-2)


def test_lighting_is_the_papers_chain(face):
    lifted = (face(0, 0) + 0.0) ** 0.3
    band = gaussian_filter(lifted, 1, mode="nearest") - gaussian_filter(lifted, 2, mode="nearest")
    band /= np.mean(np.abs(band) ** 0.1) ** 10
    band /= np.mean(np.minimum(8, np.abs(band)) ** 0.1) ** 10
    ours = gf.normalise_lighting(face(0, 0), gamma=0.3, tau=8)
    assert_allclose(ours[8:-8, 8:-8], 8 * np.tanh(band / 8)[8:-8, 8:-8], atol=0.2)
    mask = np.tri(112, 92, dtype=bool)
    assert_array_equal(gf.normalise_lighting(face(0, 0), mask=mask) != 0, mask)


def test_each_image_is_aligned_by_its_own_eyes(stack):
    eyes = [((10, 12), (20, 12)), ((25, 20), (15, 20))]
    crops = gf.align(stack[:, 0], eyes, (12, 21), eye_distance=10, eye_row=4)
    assert_array_equal(crops, [stack[0, 0, 8:20, 5:26], stack[1, 0, 16:28, 10:31]])


@each_filter
def test_a_stack_gives_what_each_image_does(apply, stack):
    alone = [[apply(image) for image in row] for row in stack]
    assert_array_equal(apply(stack), alone, strict=True)
    assert apply(stack[0, :0]).shape == (0, *alone[0][0].shape)


@each_filter
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4", "f8"])
def test_any_strides_give_the_same(apply, dtype, stack):
    image = stack[0, 0].astype(dtype)
    unaligned = np.frombuffer(b"." + image.tobytes(), dtype, offset=1).reshape(image.shape)
    spread = np.repeat(image, 2, axis=1)[:, ::2]
    views = np.asfortranarray(image), image[::-1].copy()[::-1], spread, unaligned
    for view in *views, np.broadcast_to(image, (2, *image.shape)):
        assert_array_equal(apply(view), np.broadcast_to(apply(image), apply(view).shape))


@pytest.mark.parametrize("name", sorted(FILTERS.keys() - {"lbp"}))
def test_an_empty_image_is_refused(name):
    with pytest.raises(gf.InputError):
        FILTERS[name](np.zeros((0, 40)))


@each_filter
def test_what_is_no_grey_image_is_refused(apply, stack):
    for wrong in np.dstack(stack[0]), stack.ravel():
        with pytest.raises(gf.InputError):
            apply(wrong)
    for wrong in "photo.jpg", None, stack[0, 0] * 1j:
        with pytest.raises(TypeError, match="real numbers"):
            apply(wrong)
    broken = stack[0].astype(float)
    broken[1] = np.nan
    with pytest.raises(gf.InputError, match="image 1"):
        apply(broken)

"""The peers' half of the porting table in docs/crates.md.

xtask/tests/porting/main.rs holds the crates to the numbers in expected.json, and needs no Python.
This holds those numbers to scikit-image and OpenCV. Run it as a script to write them anew.
"""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose
from skimage.feature import local_binary_pattern
from skimage.filters import gabor, gabor_kernel
from skimage.transform import downscale_local_mean

EXPECTED = Path(__file__).parents[3] / "xtask/tests/porting/expected.json"
BYTES = (np.arange(1, 121) ** 3 % 251).astype(np.uint8).reshape(10, 12)
FLOATS = BYTES.astype(np.float32)
BORDERS = {
    "constant": cv2.BORDER_CONSTANT,
    "nearest": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "mirror": cv2.BORDER_REFLECT_101,
}


def parts(values):
    return np.dstack([values.real, values.imag])


def scikit_image():
    for method in "default", "ror", "uniform", "nri_uniform", "var":
        yield f"local_binary_pattern {method}", local_binary_pattern(BYTES, 8, 1.5, method)
    yield "gabor_kernel", parts(gabor_kernel(0.4, theta=0.5, bandwidth=1.5))
    oval = gabor_kernel(0.3, theta=2.0, sigma_x=1, sigma_y=2, n_stds=2, offset=0.7)
    yield "gabor_kernel oval", parts(oval)
    for mode in *BORDERS, "wrap":
        yield f"gabor {mode}", np.dstack(gabor(FLOATS, 0.3, theta=0.5, mode=mode))
    yield "downscale_local_mean", downscale_local_mean(FLOATS, (2, 3))


def opencv():
    kernel = cv2.getGaborKernel((7, 4), 2.0, 0.5, 5.0, 0.5, 0.7)
    yield "getGaborKernel", kernel
    for mode, border in BORDERS.items():
        yield f"filter2D {mode}", cv2.filter2D(BYTES, cv2.CV_32F, kernel, borderType=border)
    halves = FLOATS[:5].ravel(), FLOATS[5:].ravel()
    measures = cv2.HISTCMP_CHISQR_ALT, cv2.HISTCMP_INTERSECT
    yield "compareHist", [cv2.compareHist(*halves, measure) for measure in measures]
    yield "resize area", cv2.resize(FLOATS, (5, 7), interpolation=cv2.INTER_AREA)
    yield "resize linear", cv2.resize(FLOATS, (15, 11), interpolation=cv2.INTER_LINEAR)
    cos, sin = 1.25 * np.cos(0.3), 1.25 * np.sin(0.3)
    matrix = np.array([[cos, -sin, 1.5], [sin, cos, -2.0]])
    yield "warpAffine", cv2.warpAffine(FLOATS, matrix, (11, 9), borderMode=cv2.BORDER_REPLICATE)
    yield "dct", cv2.dct(FLOATS[:8, :8])


def opencv_contrib():
    recogniser = cv2.face.LBPHFaceRecognizer.create(radius=1, neighbors=6, grid_x=3, grid_y=2)
    recogniser.train([BYTES], np.array([0]))
    yield "LBPH", recogniser.getHistograms()[0]


@pytest.mark.parametrize("peer", [scikit_image, opencv, opencv_contrib])
def test_the_stored_numbers_are_the_peers(peer):
    if peer is opencv_contrib and not hasattr(cv2, "face"):
        pytest.skip("needs opencv-contrib-python-headless")
    expected = json.loads(EXPECTED.read_text())
    for name, values in peer():
        scale = np.abs(values).max()
        assert_allclose(np.ravel(values), expected[name], atol=1e-5 * scale, err_msg=name)


if __name__ == "__main__":
    lines = [
        f'"{name}": [{",".join(f"{value:.7g}" for value in np.ravel(values))}]'
        for name, values in [*scikit_image(), *opencv(), *opencv_contrib()]
    ]
    EXPECTED.write_text("{\n" + ",\n".join(lines) + "\n}\n")

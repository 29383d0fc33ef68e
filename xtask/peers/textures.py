"""Local binary patterns. Libraries differ on borders, ties and the order of bins, so the digest
is the share of all pixels in each uniform bin, sorted."""

import cv2
import numpy as np
from skimage.feature import local_binary_pattern

from work import Array, Work

CELL = 8


def uniform_bins() -> Array:
    """The bin of each 8-bit code: 58 for those that change more than twice around the circle."""
    codes = np.arange(256, dtype=np.uint8)
    is_uniform = np.bitwise_count(codes ^ (codes << 1 | codes >> 7)) <= 2
    return np.where(is_uniform, np.cumsum(is_uniform) - 1, 58)


def cell_starts(height: int, width: int, bins: int) -> Array:
    """For each pixel, where its cell's histogram starts."""
    rows, columns = np.indices((height, width)) // CELL
    return np.asarray((rows * (columns.max() + 1) + columns) * bins)


def sorted_shares(counts: Array) -> Array:
    return np.sort(counts / counts.sum())


def opencv(image: Array, points: int, radius: int) -> Work:
    """OpenCV offers LBP only inside its recogniser, which keeps all 2^P bins."""
    model = cv2.face.LBPHFaceRecognizer_create(
        radius, points, *(n // CELL for n in image.shape[::-1])
    )
    images, labels = [image], np.zeros(1, np.int32)

    def digest(_: None) -> Array:
        counts = model.getHistograms()[0].reshape(-1, 256).sum(axis=0)
        return sorted_shares(np.bincount(uniform_bins(), counts))

    return Work(lambda: model.train(images, labels), digest)


def scikit_image(image: Array, points: int, radius: int) -> Work:
    bins = points * (points - 1) + 3
    starts = cell_starts(image.shape[0], image.shape[1], bins)
    length = int(starts.max()) + bins

    def run() -> Array:
        codes = local_binary_pattern(image, points, radius, "nri_uniform")
        return np.bincount((starts + codes.astype(np.intp)).ravel(), minlength=length)

    return Work(run, lambda counts: sorted_shares(counts.reshape(-1, bins).sum(axis=0)))


def square(image: Array, **_: int) -> Work:
    """The 3×3 operator, which neither library has: both interpolate the corners."""
    (height, width), bins = image.shape, uniform_bins()
    starts = cell_starts(height, width, 59)
    length = int(starts.max()) + 59
    ring = [(2, 1), (2, 0), (1, 0), (0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]

    def run() -> Array:
        padded = cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
        codes = np.zeros_like(image)
        for bit, (x, y) in enumerate(ring):
            codes |= cv2.compare(padded[y : y + height, x : x + width], image, cv2.CMP_GE) & 2**bit
        return np.bincount((starts + bins.take(codes)).ravel(), minlength=length)

    return Work(run, lambda counts: sorted_shares(counts.reshape(-1, 59).sum(axis=0)))


def search(gallery: Array, labels: Array, probe: Array) -> Work:
    """The person whom OpenCV's LBPH, with its defaults, finds nearest."""
    model = cv2.face.LBPHFaceRecognizer_create()
    model.train(list(gallery), labels)
    return Work(lambda: model.predict(probe)[0])

"""Lighting, alignment, resizing, the local DCT and detection, by OpenCV and NumPy."""

import math

import cv2
import numpy as np

from work import Array, Work

GAMMA, ALPHA, TAU = 0.2, 0.1, 10.0
LIFTED = np.arange(256, dtype=np.float32) ** GAMMA


def blur(image: Array, sigma: float) -> Array:
    side = 2 * math.ceil(3 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(image, (side, side), sigma, borderType=cv2.BORDER_REPLICATE))


def normalise(image: Array, inner_sigma: float = 1.0, outer_sigma: float = 2.0) -> Array:
    """The chain of Tan and Triggs, with a table for the gamma step."""
    lifted = cv2.LUT(image, LIFTED)
    band = blur(lifted, inner_sigma)
    band -= blur(lifted, outer_sigma)
    size = np.abs(band)
    first = float(np.mean(size**ALPHA)) ** (1 / ALPHA)
    second = float(np.mean(np.minimum(size, TAU * first) ** ALPHA)) ** (1 / ALPHA)
    band *= 1 / (second * TAU)
    np.tanh(band, out=band)
    band *= TAU
    return band


def lighting(image: Array, inner_sigma: float, outer_sigma: float) -> Work:
    return Work(lambda: normalise(image, inner_sigma, outer_sigma))


def align(image: Array, eyes: list[list[float]], targets: list[list[float]], side: int) -> Work:
    """Only the part that the crop shows is blurred, and only when it shrinks."""
    (left, right), (to_left, to_right) = ([complex(*p) for p in pair] for pair in (eyes, targets))

    def run() -> Array:
        step = (right - left) / (to_right - to_left)
        origin, source = left - step * to_left, image
        if (shrinking := abs(step)) > 1:
            sigma = math.sqrt(shrinking**2 - 1) / 2
            corners = [origin + step * complex(x, y) for x in (0, side) for y in (0, side)]
            xs, ys, margin = [p.real for p in corners], [p.imag for p in corners], 3 * sigma + 2
            x, y = (max(0, int(min(values) - margin)) for values in (xs, ys))
            source = blur(image[y : int(max(ys) + margin), x : int(max(xs) + margin)], sigma)
            origin -= complex(x, y)
        matrix = np.array(
            [[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]]
        )
        flags, edges = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        return np.asarray(cv2.warpAffine(source, matrix, (side, side), None, flags, edges))

    return Work(run)


def resize(image: Array, width: int, height: int) -> Work:
    method = cv2.INTER_AREA if width < image.shape[1] else cv2.INTER_LINEAR
    return Work(lambda: cv2.resize(image, (width, height), interpolation=method))


def dct(image: Array) -> Work:
    """Ten coefficients of each 8×8 block are one matrix product, which beats a whole DCT."""
    waves = np.cos(np.outer(np.arange(8), np.arange(8) + 0.5) * np.pi / 8) / 2
    waves[0] /= math.sqrt(2)
    zigzag = [(1, 0), (0, 1), (0, 2), (1, 1), (2, 0), (3, 0), (2, 1), (1, 2), (0, 3), (0, 4)]
    basis = np.stack([np.outer(waves[v], waves[u]).ravel() for u, v in zigzag], 1, dtype=np.float32)
    height, width = image.shape
    blocks = image.reshape(height // 32, 4, 8, width // 32, 4, 8).transpose(0, 3, 1, 4, 2, 5)
    return Work(lambda: blocks.astype(np.float32, order="C").reshape(-1, 64) @ basis)


def detect(weights: str, image: Array) -> Work:
    """The boxes, from one pass at the photo's own scale."""
    colour = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    detector = cv2.FaceDetectorYN.create(weights, "", (image.shape[1], image.shape[0]), 0.7)
    return Work(lambda: np.asarray(detector.detect(colour)[1])[:, :4])


def detect_in_files(weights: str, photos: list[str]) -> Work:
    """Counts faces in one pass over each photo, with no refinement of the eyes."""
    detector = cv2.FaceDetectorYN.create(weights, "", (640, 480), 0.7)

    def count(path: str) -> int:
        faces = detector.detect(cv2.imread(path))[1]
        return 0 if faces is None else len(faces)

    return Work(lambda: sum(map(count, photos)))

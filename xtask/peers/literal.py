"""The recipe gabor-lbp as the paper states it: an eigendecomposition for each PCA, and two for
KDCV. Products over the features are in single precision, and decompositions in double."""

import math

import cv2
import numpy as np
from scipy import linalg

import images
import textures
from gabor import Bank
from work import Array, Work, in_parallel

KERNEL_WIDTH = 4.0


def positive_eigenpairs(symmetric: Array) -> tuple[Array, Array]:
    values, vectors = linalg.eigh(symmetric.astype(np.float64), driver="evd", overwrite_a=True)
    first = np.searchsorted(values, 1e-7 * values[-1])
    return values[first:], vectors[:, first:]


class Components:
    """A PCA that keeps everything, scaled by one deviation."""

    def __init__(self, samples: Array) -> None:
        self.mean = samples.mean(axis=0)
        self.centred = samples - self.mean
        values, vectors = positive_eigenpairs(self.centred @ self.centred.T)
        deviation = math.sqrt(values.mean() / len(samples))
        self.training = (vectors * (np.sqrt(values) / deviation)).astype(np.float32)
        self.coefficients = (vectors / (np.sqrt(values) * deviation)).astype(np.float32)

    def of(self, samples: Array) -> Array:
        return np.asarray((samples - self.mean) @ self.centred.T @ self.coefficients)


class Model:
    """The null space of the within-class scatter, among the kernel's principal components."""

    def __init__(self, sets: list[Array], labels: Array) -> None:
        self.reductions = [Components(samples) for samples in sets]
        self.training = np.hstack([reduction.training for reduction in self.reductions])
        self.norms = np.square(self.training).sum(axis=1, dtype=np.float64)
        kernel = self.kernel(self.training)
        self.column_means = kernel.mean(axis=0)
        values, vectors = positive_eigenpairs(self.centre(kernel))

        deviations = vectors * np.sqrt(values)
        for person in np.unique(labels):
            own = labels == person
            deviations[own] -= deviations[own].mean(axis=0)
        spreads, axes = linalg.eigh(deviations.T @ deviations, driver="evd", overwrite_a=True)
        self.projection = (vectors / np.sqrt(values)) @ axes[:, spreads < 1e-9 * values[-1]]

    def kernel(self, joined: Array) -> Array:
        norms = np.square(joined).sum(axis=1, dtype=np.float64, keepdims=True)
        distances = norms + self.norms - 2 * (joined @ self.training.T)
        return np.asarray(np.exp(distances / (-KERNEL_WIDTH * self.norms.mean())))

    def centre(self, kernel: Array) -> Array:
        kernel -= self.column_means
        kernel -= kernel.mean(axis=1, keepdims=True)
        return kernel

    def scores(self, sets: list[Array]) -> Array:
        """The cosine of every pair of these faces."""
        joined = np.hstack([one.of(part) for one, part in zip(self.reductions, sets, strict=True)])
        templates = (self.centre(self.kernel(joined)) @ self.projection).astype(np.float32)
        templates /= np.linalg.norm(templates, axis=1, keepdims=True)
        return np.asarray(templates @ templates.T)


class Features:
    """Both feature sets of 128×128 crops. OpenCV's LBP is not the paper's, so this is our own."""

    def __init__(self) -> None:
        self.bank = Bank((128, 128), 2 * math.pi)
        self.bins, self.starts = textures.uniform_bins(), textures.cell_starts(128, 128, 59)
        # Each neighbour is a bilinear sample of the padded face, two pixels from the centre.
        angles = np.arange(8) * math.pi / 4
        self.centres = [(65.5 + 2 * math.cos(a), 65.5 - 2 * math.sin(a)) for a in angles]

    def lbp(self, face: Array) -> Array:
        padded = cv2.copyMakeBorder(face, 2, 2, 2, 2, cv2.BORDER_REPLICATE)
        codes = np.zeros(face.shape, np.uint8)
        for bit, centre in enumerate(self.centres):
            codes += (cv2.getRectSubPix(padded, face.shape, centre) >= face) * np.uint8(2**bit)
        counts = np.bincount((self.starts + self.bins[codes]).ravel(), minlength=256 * 59)
        return counts.astype(np.float32)

    def of(self, crops: Array) -> list[Array]:
        faces = in_parallel(images.normalise, crops)
        gabor = in_parallel(lambda face: self.bank.sampled(face, 8).ravel(), faces)
        return [gabor, in_parallel(self.lbp, faces)]


def train(gabor: Array, lbp: Array, labels: Array, test_gabor: Array, test_lbp: Array) -> Work:
    return Work(
        lambda: Model([gabor, lbp], labels), lambda model: model.scores([test_gabor, test_lbp])
    )


def end_to_end(training: Array, labels: Array, test: Array) -> Work:
    features = Features()
    return Work(lambda: Model(features.of(training), labels).scores(features.of(test)))

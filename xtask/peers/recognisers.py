"""OpenCV's three face recognisers, with their defaults. A score is minus their distance."""

from typing import Any

import cv2
import numpy as np

from work import Array, Work, in_parallel


def lbph(probes: Array, gallery: Array, wanted: Array) -> Work:
    """The distances that `predict` would take, for the wanted pairs; the others score −∞."""

    def histograms(faces: Array) -> list[Array]:
        model = cv2.face.LBPHFaceRecognizer_create()
        model.train(list(faces), np.arange(len(faces)))
        return list(model.getHistograms())

    def run() -> Array:
        # The distance is symmetric, so within one set each pair is compared once.
        one_set = np.array_equal(probes, gallery)
        pairs = np.triu(wanted | wanted.T) if one_set else wanted
        columns = histograms(gallery)
        rows = columns if one_set else histograms(probes)

        def score(row: int) -> Array:
            scores, places = np.full(len(columns), -np.inf, np.float32), np.flatnonzero(pairs[row])
            method = cv2.HISTCMP_CHISQR_ALT
            scores[places] = [-cv2.compareHist(columns[at], rows[row], method) for at in places]
            return scores

        scores = in_parallel(score, range(len(rows)))
        return np.maximum(scores, scores.T) if one_set else scores

    return Work(run)


def eigen(**sets: Array) -> Work:
    return Work(lambda: subspace_scores(cv2.face.EigenFaceRecognizer_create, **sets))


def fisher(**sets: Array) -> Work:
    return Work(lambda: subspace_scores(cv2.face.FisherFaceRecognizer_create, **sets))


def subspace_scores(
    create: Any,  # noqa: ANN401
    training: Array,
    labels: Array,
    probes: Array,
    gallery: Array,
) -> Array:
    """Euclidean distances after the model's own projection, as in `predict`."""
    model = create()
    model.train(list(training), labels)
    mean, axes = model.getMean(), model.getEigenVectors()
    rows, columns = ((faces.reshape(len(faces), -1) - mean) @ axes for faces in (probes, gallery))
    squares = (rows**2).sum(axis=1)[:, None] + (columns**2).sum(axis=1) - 2 * rows @ columns.T
    return np.asarray(-np.sqrt(squares.clip(min=0)))

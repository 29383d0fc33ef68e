"""Subspaces and the ROC by scikit-learn, and the likelihood ratio by NumPy."""

import numpy as np
from sklearn import decomposition, discriminant_analysis, metrics

from work import Array, Work


def pca(samples: Array, components: int) -> Work:
    """The digest is the variance kept. With our oversampling, four iterations keep about as much
    as we do, and take less time than the default of seven."""
    model = decomposition.PCA(
        components,
        svd_solver="full" if len(samples) <= 500 else "randomized",
        iterated_power=4,
        n_oversamples=components // 6 + 16,
        random_state=0,
    )
    return Work(lambda: model.fit(samples), lambda _: model.explained_variance_.sum())


def kpca(samples: Array, components: int, width: float) -> Work:
    """The digest is each sample's squared length in the subspace."""
    gamma = 1 / (width * float(samples.var(axis=0).sum()))
    model = decomposition.KernelPCA(
        components, kernel="rbf", gamma=gamma, eigen_solver="randomized", random_state=0
    )
    return Work(lambda: model.fit(samples), lambda _: np.square(model.transform(samples)).sum(1))


def lda(samples: Array, labels: Array, solver: str) -> Work:
    """The digest is each direction's share of the ratios of variance between to within classes."""
    model = discriminant_analysis.LinearDiscriminantAnalysis(solver=solver)
    return Work(lambda: model.fit(samples, labels), lambda _: model.explained_variance_ratio_)


def lda_by_svd(samples: Array, labels: Array) -> Work:
    return lda(samples, labels, "svd")


def lda_by_eigenvectors(samples: Array, labels: Array) -> Work:
    return lda(samples, labels, "eigen")


def llr(genuine: Array, impostor: Array, scores: Array) -> Work:
    """The two Gaussians as one quadratic. Each row of `scores` is one classifier's."""
    square, linear, constant = np.zeros((len(scores),) * 2), np.zeros(len(scores)), 0.0
    for sign, samples in ((1, genuine), (-1, impostor)):
        mean, precision = samples.mean(axis=0), np.linalg.inv(np.cov(samples.T))
        square -= sign * precision / 2
        linear += sign * precision @ mean
        constant += sign * float(np.linalg.slogdet(precision)[1] - mean @ precision @ mean) / 2
    matrix, column = square.astype(np.float32), linear.astype(np.float32)[:, None]

    def run() -> Array:
        factors = matrix @ scores
        factors += column
        return np.asarray(np.einsum("ij,ij->j", factors, scores) + constant)

    return Work(run)


def roc(genuine: Array, impostor: Array) -> Work:
    """The digest is the area under the curve, and the verification rate at 0.1% FAR."""
    scores = np.concatenate([genuine, impostor])
    is_genuine = np.arange(len(scores)) < len(genuine)

    def digest(curve: tuple[Array, Array, Array]) -> list[float]:
        far, rate, _ = curve
        return [metrics.auc(far, rate), float(np.interp(0.001, far, rate))]

    return Work(lambda: metrics.roc_curve(is_genuine, scores), digest)

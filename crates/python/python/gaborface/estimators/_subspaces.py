"""Linear and kernel subspaces."""

from numbers import Integral
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._warning import warn
from ..errors import InputError
from ._base import Fitted, Floats

Kernel: TypeAlias = Literal["gaussian", "polynomial", "linear"]


def components(n_components: float | None) -> object:
    if n_components is None:
        return "all"
    return {"count" if isinstance(n_components, Integral) else "energy": n_components}


def _kernel(name: str, width: float, degree: int) -> object:
    gaussian, polynomial = {"gaussian": {"width": width}}, {"polynomial": {"degree": degree}}
    kernels = {"gaussian": gaussian, "polynomial": polynomial, "linear": "linear"}
    kernels |= {"rbf": gaussian, "poly": polynomial}
    if name not in kernels:
        raise InputError(f'the kernel is {name!r}; give "gaussian", "polynomial" or "linear"')
    return kernels[name]


class _Projection(Fitted):
    @property
    def mean_(self) -> Floats:
        """The training samples' mean."""
        return self._learned.mean()

    @property
    def components_(self) -> Floats:
        """The directions, one in each row."""
        return self._learned.basis()


class PCA(_Projection):
    """Principal component analysis. Components of no variance are never kept.

    Args:
        n_components: At most so many, or the fewest that hold this share of the variance. By
            default all.
    """

    def __init__(self, n_components: float | None = None) -> None:
        self.n_components = n_components

    def _settings(self) -> object:
        return {"pca": components(self.n_components)}

    @property
    def explained_variance_(self) -> NDArray[np.float64]:
        """The training variance along each component."""
        return self._learned.weights()


class LDA(_Projection):
    """Linear discriminant analysis. With `pca_components` it is PCLDA, or Fisherfaces.

    Args:
        n_components: The most directions to keep. By default classes − 1.
        pca_components: Reduce to at most so many principal components first.
        shrinkage: What is added to the diagonal of the within-class covariance, as a share of its
            mean eigenvalue.
        between_prior: The share of the within-class covariance that is added to the one between
            classes. It lifts the limit of classes − 1 directions.
        wiener: Scale each direction by the share of its deviation that is due to the class.
    """

    _needs_labels = True

    def __init__(
        self,
        n_components: int | None = None,
        *,
        pca_components: int | None = None,
        shrinkage: float = 0.0,
        between_prior: float = 0.0,
        wiener: bool = False,
    ) -> None:
        self.n_components = n_components
        self.pca_components = pca_components
        self.shrinkage = shrinkage
        self.between_prior = between_prior
        self.wiener = wiener

    def _settings(self) -> object:
        sizes = {"discriminants": self.n_components, "components": self.pca_components}
        priors = {"shrinkage": self.shrinkage, "between_prior": self.between_prior}
        return {"lda": {**sizes, **priors, "wiener": self.wiener}}

    @property
    def ratios_(self) -> NDArray[np.float64]:
        """The ratio of between-class to within-class variance along each direction."""
        return self._learned.weights()


class _CommonVectors(Fitted):
    _needs_labels = True

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learns from the rows of X and their labels y."""
        super().fit(X, y)
        self.has_common_vectors_ = not self._native.is_fisher()
        if not self.has_common_vectors_:
            warn(
                "the classes vary along every direction, so there are no common vectors, and "
                "Fisher's discriminant takes their place; use more features or a narrower kernel"
            )
        return self


class DCV(_CommonVectors):
    """Discriminative common vectors: the classes − 1 directions along which no class varies.

    All training samples of a class map to one point. That takes more features than samples −
    classes. With fewer, `fit` warns, sets `has_common_vectors_` to False, and takes the directions
    along which the classes vary least for their spread: Fisher's discriminant.
    """

    def _settings(self) -> object:
        return {"kdcv": "linear"}


class KernelDCV(_CommonVectors):
    """Kernel discriminative common vectors, as in Tan and Triggs (2007): `DCV` with a kernel.

    Samples are centred. With s their mean squared length, no kernel depends on their unit.

    Args:
        kernel: "gaussian" is exp(−‖x − y‖² / (`width` · s)), and "polynomial" is (⟨x, y⟩ / s) to
            the power of `degree`. "rbf" and "poly" mean the same.
    """

    def __init__(self, kernel: Kernel = "gaussian", *, width: float = 4.0, degree: int = 2) -> None:
        self.kernel = kernel
        self.width = width
        self.degree = degree

    def _settings(self) -> object:
        return {"kdcv": _kernel(self.kernel, self.width, self.degree)}


class KernelPCA(Fitted):
    """Kernel PCA, with the `n_components` of `PCA` and the kernels of `KernelDCV`."""

    def __init__(
        self,
        n_components: float | None = None,
        *,
        kernel: Kernel = "gaussian",
        width: float = 4.0,
        degree: int = 2,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.width = width
        self.degree = degree

    def _settings(self) -> object:
        kernel = _kernel(self.kernel, self.width, self.degree)
        return {"kernel_pca": {"kernel": kernel, "components": components(self.n_components)}}


class WithinClassWhitening(Fitted):
    """x ↦ (I + S_W / `noise_variance`)^(−1/2) x. It keeps every dimension, so it suits few classes.

    Args:
        noise_variance: Directions whose within-class variance is well above this are damped.
        directions: The most directions to damp.
    """

    _needs_labels = True

    def __init__(self, noise_variance: float = 1.0, *, directions: int = 384) -> None:
        self.noise_variance = noise_variance
        self.directions = directions

    def _settings(self) -> object:
        return {"whitening": {"noise_variance": self.noise_variance, "directions": self.directions}}

"""The little of scikit-learn that the estimators use, for where it is not installed."""

import copy
import inspect
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError

T = TypeVar("T")


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`."""


class BaseEstimator:
    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments of the constructor."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: object) -> Self:
        """Changes arguments of the constructor."""
        if unknown := params.keys() - self.get_params(deep=False).keys():
            raise InputError(f"{type(self).__name__} has no parameter {min(unknown)!r}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        params = self.get_params(deep=False).items()
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in params)})"


class TransformerMixin:
    def fit_transform(self: Any, X: ArrayLike, y: ArrayLike | None = None) -> NDArray[np.float32]:
        """Fits, and transforms the same samples."""
        transformed: NDArray[np.float32] = self.fit(X, y).transform(X)
        return transformed


class ClassNamePrefixFeaturesOutMixin:
    pass


def clone(estimator: T) -> T:
    return copy.deepcopy(estimator)


def check_is_fitted(estimator: BaseEstimator) -> None:
    if not hasattr(estimator, "_n_features_out"):
        raise NotFittedError(f"this {type(estimator).__name__} is not fitted yet; call fit first")


def validate_data(
    estimator: BaseEstimator, X: object, y: object = ..., *, reset: bool = True, **_: object
) -> Any:  # noqa: ANN401
    samples = np.asarray(X, np.float32)
    if samples.ndim != 2:
        raise InputError(f"X has the shape {samples.shape}; give a row for each sample")
    if reset:
        estimator.n_features_in_ = samples.shape[1]
    elif samples.shape[1] != estimator.n_features_in_:
        raise InputError(f"X has {samples.shape[1]} features, not {estimator.n_features_in_}")
    if y is ...:
        return samples
    if np.asarray(y).shape != samples.shape[:1]:
        raise InputError(f"give a y with one label for each of the {len(samples)} samples")
    return samples, np.asarray(y)

"""What all the estimators share."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._settings import to_json

if TYPE_CHECKING:
    from . import _stand_ins as base
    from ._stand_ins import NotFittedError, check_is_fitted, validate_data
else:
    try:
        from sklearn import base
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted, validate_data
    except ImportError:
        from . import _stand_ins as base
        from ._stand_ins import NotFittedError, check_is_fitted, validate_data

__all__ = ["NotFittedError", "Transformer", "base", "check_is_fitted", "validate_data"]

Floats = NDArray[np.float32]


class Transformer(base.ClassNamePrefixFeaturesOutMixin, base.TransformerMixin, base.BaseEstimator):
    _needs_labels: ClassVar[bool] = False
    _n_features_out: int

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_n_features_out")

    def __sklearn_tags__(self) -> Any:  # noqa: ANN401
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.target_tags.required = self._needs_labels
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _training_set(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Floats, NDArray[Any]]:
        """The samples, and their classes numbered in the order of `classes_`."""
        vars(self).pop("_n_features_out", None)
        if not self._needs_labels:
            return validate_data(self, X, dtype=np.float32, ensure_min_samples=2), np.empty(0)
        samples, labels = validate_data(self, X, y, dtype=np.float32, ensure_min_samples=2)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        return samples, classes

    def _probes(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        samples: Floats = validate_data(self, X, dtype=np.float32, reset=False)
        return samples


class Fitted(Transformer):
    """A transformer whose whole work is one native fit."""

    def _settings(self) -> object:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learns from the rows of X and, if it is supervised, from their labels y."""
        samples, classes = self._training_set(X, y)
        self._native = _core.fit(to_json(self._settings()), samples, classes)
        self._n_features_out = self._native.transform(samples[:1]).shape[1]
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Maps each row of X."""
        samples = self._probes(X)
        return self._native.transform(samples)

    @property
    def _learned(self) -> _core.Fitted:
        check_is_fitted(self)
        return self._native

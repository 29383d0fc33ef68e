"""Joining sets of features, and joining classifiers' scores."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._curves import Roc
from .._settings import to_json
from ..errors import InputError
from ._base import Fitted, Floats, Transformer, base, check_is_fitted
from ._subspaces import components


class FeatureFusion(Transformer):
    """Feature-level fusion, as in eq. 3 of Tan and Triggs (2007).

    Each transformer's features go through their own PCA, are divided by one deviation for the whole
    set, and are joined side by side.

    Args:
        transformer_list: (name, transformer) pairs, as for scikit-learn's `FeatureUnion`. A
            parameter of one is called `name__parameter`.
        n_components: What each `PCA` keeps. By default all.
    """

    def __init__(
        self, transformer_list: Sequence[tuple[str, Any]], *, n_components: float | None = None
    ) -> None:
        self.transformer_list = transformer_list
        self.n_components = n_components

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments of the constructor and, if `deep`, the transformers and theirs."""
        params = super().get_params(deep=False)
        for name, transformer in self._named().items() if deep else ():
            params[name] = transformer
            params |= {f"{name}__{key}": value for key, value in transformer.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:  # noqa: ANN401
        """Changes any of those."""
        self.transformer_list = params.pop("transformer_list", self.transformer_list)
        if params.keys() & self._named().keys():
            named = self._named().items()
            self.transformer_list = [(name, params.pop(name, old)) for name, old in named]
        return super().set_params(**params)

    def _named(self) -> dict[str, Any]:
        # As scikit-learn requires, a faulty list is refused only by `fit`.
        try:
            return dict(self.transformer_list)
        except (TypeError, ValueError):
            return {}

    @property
    def n_features_in_(self) -> int:  # type: ignore[override]
        """That of the first transformer."""
        check_is_fitted(self)
        return int(self.transformers_[0].n_features_in_)

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Fits copies of the transformers, then each set's PCA and deviation."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Floats:
        """Fits, and gives the fused features of the same samples."""
        if not self._named() or len(self._named()) != len(self.transformer_list):
            raise InputError("give a list of (name, transformer) pairs, with different names")
        transformers = [base.clone(transformer) for transformer in self._named().values()]
        steps, sets = [], []
        for transformer in transformers:
            features = transformer.fit_transform(X, y)
            pca = _core.fit(to_json({"pca": components(self.n_components)}), features, [])
            scores = pca.transform(features)
            scale = _core.fit(to_json("feature_scale"), scores, [])
            steps.append((pca, scale))
            sets.append(scale.transform(scores))
        fused = np.hstack(sets)
        self.transformers_, self._steps, self._n_features_out = transformers, steps, fused.shape[1]
        return fused

    def transform(self, X: ArrayLike) -> Floats:
        """The fused features of each sample."""
        check_is_fitted(self)
        sets = zip(self.transformers_, self._steps, strict=True)
        return np.hstack(
            [scale.transform(pca.transform(one.transform(X))) for one, (pca, scale) in sets]
        )


class _OnPairs(Transformer):
    """X has a row for each pair and a column for each classifier. The greater label is genuine."""

    def __sklearn_tags__(self) -> Any:  # noqa: ANN401
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    def _training_set(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Floats, NDArray[Any]]:
        samples, classes = super()._training_set(X, y)
        if self._needs_labels and len(self.classes_) != 2:
            raise InputError(
                f"y has {len(self.classes_)} classes; give 1 for genuine pairs and 0 for impostors"
            )
        return samples, classes


class _ScoreFusion(_OnPairs, Fitted):
    def decision_function(self, X: ArrayLike) -> Floats:
        """The fused score of each pair. `transform` gives the same as a column."""
        samples = self._probes(X)
        return self._native.transform(samples)[:, 0]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The area under the fused scores' ROC."""
        fused, labels = self.decision_function(X), np.ravel(y)
        return Roc.from_labels(labels == np.unique(labels)[-1], fused).auc


class ZScoreFusion(_ScoreFusion):
    """The sum of each classifier's z-score. X has a row for each pair and a column for each one."""

    def _settings(self) -> object:
        return "z_score"


class LLRFusion(_ScoreFusion):
    """The log-likelihood ratio of two Gaussians, genuine over impostor, kept monotonic.

    X has a row for each pair and a column for each classifier; y is 1 for a genuine pair, else 0.

    Args:
        ridge: The share of each classifier's variance that is added to both covariances.
    """

    _needs_labels = True

    def __init__(self, ridge: float = 1e-4) -> None:
        self.ridge = ridge

    def _settings(self) -> object:
        return {"llr": {"ridge": self.ridge}}


class PLSRFusion(_ScoreFusion):
    """Partial least squares regression of y, 1 for a genuine pair and else 0, on the scores.

    Args:
        n_components: The most latent components.
        scale: Whether each classifier is first divided by its deviation.
    """

    _needs_labels = True

    def __init__(self, n_components: int = 2, *, scale: bool = True) -> None:
        self.n_components = n_components
        self.scale = scale

    def _settings(self) -> object:
        return {"plsr": {"components": self.n_components, "scale": self.scale}}

    @property
    def coef_(self) -> NDArray[np.float64]:
        """The coefficient of each classifier's raw score."""
        return self._learned.weights()


class SFFS(_OnPairs):
    """Sequential floating forward search for the classifiers that are best fused.

    X has a row for each pair and a column for each classifier; y is 1 for a genuine pair, else 0.
    `transform` keeps the chosen columns, which are `subset_`; their criterion is `score_`.

    Args:
        fusion: A subset's criterion is this estimator's `score` on it. By default `LLRFusion()`.
        max_size: The most classifiers to select.
        stop: "no-gain" ends when no inclusion helps, as in Arar et al. (2012). "full" goes on
            through dips.
    """

    _needs_labels = True

    def __init__(
        self,
        fusion: Any = None,  # noqa: ANN401
        *,
        max_size: int | None = None,
        stop: Literal["no-gain", "full"] = "no-gain",
    ) -> None:
        self.fusion = fusion
        self.max_size = max_size
        self.stop = stop

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Searches the subsets of X's columns."""
        scores, classes = self._training_set(X, y)
        fusion = LLRFusion() if self.fusion is None else base.clone(self.fusion)

        def criterion(subset: list[int]) -> float:
            return float(fusion.fit(scores[:, subset], classes).score(scores[:, subset], classes))

        settings = to_json({"max_size": self.max_size, "stop": self.stop})
        self.subset_, self.score_ = _core.sffs(settings, scores.shape[1], criterion)
        self._n_features_out = len(self.subset_)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The chosen columns of X."""
        return self._probes(X)[:, self.subset_]

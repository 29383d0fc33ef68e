"""From face crops to features."""

import math
from functools import lru_cache
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._settings import to_json
from ..errors import InputError
from ._base import Floats, Transformer, validate_data

Shape: TypeAlias = tuple[int, int]

# Planning a filter bank costs more than applying it to a few faces.
_extractor = lru_cache(maxsize=32)(_core.Extractor)


class _OnImages(Transformer):
    """X is a stack of grey images, or has one in each row if their `image_shape` is given."""

    image_shape: Shape | None

    def __sklearn_tags__(self) -> Any:  # noqa: ANN401
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = self.image_shape is not None
        tags.input_tags.three_d_array = True
        return tags

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Checks the settings, and notes the images' shape."""
        vars(self).pop("_n_features_out", None)
        rows, shape = self._flattened(X)
        images = self._stacked(validate_data(self, rows, dtype=np.float32), shape)
        self.image_shape_ = images.shape[1:]
        self._learn(images)
        self._n_features_out = self._apply(images[:1]).size
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """A row of features for each image."""
        return self._apply(self._images(X))

    def _learn(self, images: Floats) -> None:
        pass

    def _apply(self, images: Floats) -> Floats:
        raise NotImplementedError

    def _images(self, X: ArrayLike) -> Floats:
        rows, shape = self._flattened(X)
        images = self._stacked(self._probes(rows), shape)
        if images.shape[1:] != self.image_shape_:
            raise InputError(
                f"the images are {images.shape[1:]}, not {self.image_shape_} as in fit"
            )
        return images

    def _flattened(self, X: Any) -> tuple[Any, Shape | None]:  # noqa: ANN401
        X = X if hasattr(X, "ndim") else np.asarray(X)
        if X.ndim != 3:
            return X, self.image_shape
        count, height, width = X.shape
        return np.reshape(X, (count, height * width)), (height, width)

    def _stacked(self, rows: Floats, shape: Shape | None) -> Floats:
        if shape is None or math.prod(shape) != rows.shape[1]:
            raise InputError(
                f"X has the shape {rows.shape}; give a stack (images, height, width), or the "
                "image_shape=(height, width) of each row"
            )
        return rows.reshape(len(rows), *shape)


class Lighting(_OnImages):
    """Tan and Triggs' lighting normalisation, with the settings of `normalise_lighting`.

    X is a stack of grey images, or has one of `image_shape` in each row. The output has X's shape.
    """

    def __init__(
        self,
        *,
        gamma: float = 0.2,
        inner_sigma: float = 1.0,
        outer_sigma: float = 2.0,
        alpha: float = 0.1,
        tau: float = 10.0,
        image_shape: Shape | None = None,
    ) -> None:
        self.gamma = gamma
        self.inner_sigma = inner_sigma
        self.outer_sigma = outer_sigma
        self.alpha = alpha
        self.tau = tau
        self.image_shape = image_shape

    def _apply(self, images: Floats) -> Floats:
        settings = self.get_params()
        del settings["image_shape"]
        return _core.normalise_lighting(images, **settings)

    def transform(self, X: ArrayLike) -> Floats:
        """Normalises each image."""
        images = super().transform(X)
        return images if np.asarray(X).ndim == 3 else images.reshape(len(images), -1)


class _Features(_OnImages):
    def _features(self) -> dict[str, object]:
        """One of a recipe's sets of features."""
        raise NotImplementedError

    def _apply(self, images: Floats) -> Floats:
        return _extractor(to_json(self._features()), *images.shape[1:]).extract(images)


def _size(shape: int | Shape) -> object:
    """A recipe gives the width first."""
    return np.broadcast_to(shape, 2)[::-1]


class GaborFeatures(_Features):
    """The modulus of each Gabor filter at every `stride`-th pixel, with each map standardised.

    The defaults are Tan and Triggs', and `gabor_bank` explains the filters' settings. X is a stack
    of grey images, or has one of `image_shape` in each row.
    """

    def __init__(
        self,
        *,
        scales: int = 5,
        orientations: int = 8,
        sigma: float = 2 * math.pi,
        max_frequency: float = math.pi / 2,
        spacing: float = math.sqrt(2),
        stride: int = 8,
        image_shape: Shape | None = None,
    ) -> None:
        self.scales = scales
        self.orientations = orientations
        self.sigma = sigma
        self.max_frequency = max_frequency
        self.spacing = spacing
        self.stride = stride
        self.image_shape = image_shape

    def _features(self) -> dict[str, object]:
        keys = ("scales", "orientations", "sigma", "max_frequency", "spacing")
        wavelet = {key: getattr(self, key) for key in keys}
        return {"kind": "gabor", "wavelet": wavelet, "stride": self.stride}


class CurvatureFeatures(_Features):
    """The block vectors of Arar et al. (2012), for one curved Gabor wavelet.

    The moduli are averaged in cells of `cell` pixels a side, and each block of `block` pixels is
    standardised. `gabor_bank` explains the filters' settings. X is a stack of grey images, or has
    one of `image_shape` in each row.
    """

    def __init__(
        self,
        *,
        curvature: float = 0.1,
        sigma: float = math.pi,
        scales: int = 5,
        orientations: int = 16,
        block: int = 32,
        cell: int = 8,
        image_shape: Shape | None = None,
    ) -> None:
        self.curvature = curvature
        self.sigma = sigma
        self.scales = scales
        self.orientations = orientations
        self.block = block
        self.cell = cell
        self.image_shape = image_shape

    def _features(self) -> dict[str, object]:
        keys = ("curvature", "sigma", "scales", "orientations")
        wavelet = {key: getattr(self, key) for key in keys}
        blocks = {"block": self.block, "cell": self.cell}
        return {"kind": "gabor-blocks", "wavelet": wavelet, "blocks": blocks}


class LBPFeatures(_Features):
    """A histogram of local binary patterns in each cell. The defaults are Tan and Triggs'.

    Args:
        points: The neighbours, on a circle of `radius` pixels.
        mapping: Which codes share a bin. "uniform" has 59 bins for 8 points.
        cell: The side of a cell in pixels, or its (height, width).
        image_shape: The (height, width) of X's rows, if it is no stack of grey images.
    """

    def __init__(
        self,
        *,
        points: int = 8,
        radius: float = 2.0,
        mapping: Literal[
            "uniform", "raw", "rotation-invariant", "rotation-invariant-uniform"
        ] = "uniform",
        cell: int | Shape = 8,
        image_shape: Shape | None = None,
    ) -> None:
        self.points = points
        self.radius = radius
        self.mapping = mapping
        self.cell = cell
        self.image_shape = image_shape

    def _features(self) -> dict[str, object]:
        circle = {"circular": {"points": self.points, "radius": self.radius}}
        cell = _size(self.cell)
        return {"kind": "lbp", "operator": circle, "mapping": self.mapping, "cell": cell}


class DCTFeatures(_Features):
    """The local DCT features of Arar et al. (2012), with the settings of `local_dct`.

    Args:
        region: The pixels whose blocks stand together in the output: a side, or (height, width).
        normalise: Divide each coefficient by its deviation in training, and scale each block to
            unit length.
        image_shape: The (height, width) of X's rows, if it is no stack of grey images.
    """

    def __init__(
        self,
        *,
        block: int = 8,
        coefficients: int = 10,
        skip: int = 1,
        region: int | Shape = 32,
        normalise: bool = True,
        image_shape: Shape | None = None,
    ) -> None:
        self.block = block
        self.coefficients = coefficients
        self.skip = skip
        self.region = region
        self.normalise = normalise
        self.image_shape = image_shape

    def _settings(self) -> dict[str, object]:
        kept = {"coefficients": self.coefficients, "skip": self.skip}
        return {"block": self.block, **kept, "region": _size(self.region)}

    def _features(self) -> dict[str, object]:
        return {"kind": "dct", **self._settings()}

    def _learn(self, images: Floats) -> None:
        self._normaliser = None
        if self.normalise:
            settings = to_json({"dct": self._settings()})
            self._normaliser = _core.fit(settings, self._apply(images), [])

    def _apply(self, images: Floats) -> Floats:
        raw = super()._apply(images)
        return raw if self._normaliser is None else self._normaliser.transform(raw)

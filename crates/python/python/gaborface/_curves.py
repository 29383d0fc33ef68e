"""The ROC and the CMC. Higher scores mean more alike, and a tie is never a win."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _plots
from .errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class OperatingPoint(NamedTuple):
    """A threshold that was chosen for a false accept rate, and what it achieves.

    Attributes:
        vr: The verification rate.
        far: The false accept rate, which never exceeds the request.
        threshold: The lowest genuine score that is accepted.
        too_few_impostors: Whether one false accept would already exceed the request.
    """

    vr: float
    far: float
    threshold: float
    too_few_impostors: bool


class Roc:
    """The exact receiver operating characteristic of `genuine` and `impostor` scores.

    Scores are compared as float32. One of -inf is a failure to acquire, and is never accepted.
    """

    def __init__(self, genuine: ArrayLike, impostor: ArrayLike) -> None:
        self._native = _core.roc_of_lists(genuine, impostor)

    @classmethod
    def _of(cls, native: _core.Roc) -> "Roc":
        roc = cls.__new__(cls)
        roc._native = native
        return roc

    @classmethod
    def from_labels(cls, y_true: ArrayLike, y_score: ArrayLike) -> "Roc":
        """From the arguments of scikit-learn's `roc_curve`: 1 is genuine, and 0 or -1 impostor."""
        labels = np.asarray(y_true)
        is_genuine = labels if labels.dtype == bool else labels == 1
        if is_genuine is not labels:
            ones = np.count_nonzero(is_genuine)
            if np.count_nonzero(labels) != ones and np.any(labels[~is_genuine] != -1):
                raise InputError("give labels of 1 for genuine pairs, and 0 or -1 for impostors")
        return cls._of(_core.roc_of_labels(is_genuine, y_score))

    @classmethod
    def from_matrix(
        cls, scores: ArrayLike, probes: ArrayLike, gallery: ArrayLike | None = None
    ) -> "Roc":
        """From a matrix of `scores`, and the labels of its rows and columns.

        Without `gallery`, the probes were compared with each other, and each pair counts once.
        """
        return cls._of(_core.roc_of_matrix(scores, *_numbered(probes, gallery)))

    @cached_property
    def _points(self) -> NDArray[np.float64]:
        return self._native.points()

    @property
    def far(self) -> NDArray[np.float64]:
        """The false accept rate at each corner of the curve, from 0 to 1."""
        return self._points[:, 0]

    @property
    def vr(self) -> NDArray[np.float64]:
        """The verification rate at each corner."""
        return self._points[:, 1]

    @property
    def eer(self) -> float:
        """The equal error rate."""
        return self._native.eer()

    @property
    def auc(self) -> float:
        """The area under the curve."""
        return self._native.auc()

    def at_far(self, far: float) -> OperatingPoint:
        """The best verification rate whose false accept rate is at most `far`, not interpolated."""
        return OperatingPoint(*self._native.at_far(far))

    def plot(self, ax: "Axes | None" = None, label: str | None = None) -> "Axes":
        """Draws the curve, with a logarithmic false accept rate."""
        shown = self.far > 0
        names = {"xlabel": "False accept rate", "ylabel": "Verification rate"}
        return _plots.curve(self.far[shown], self.vr[shown], label, ax, xscale="log", **names)

    def __repr__(self) -> str:
        genuine, impostor = self._native.counts()
        return f"<Roc of {genuine} + {impostor} scores: EER {self.eer:.2%}, AUC {self.auc:.4f}>"


@dataclass(frozen=True, eq=False)
class Cmc:
    """The cumulative match characteristic.

    Attributes:
        rates: The share of probes whose person is first, among the first two, and so on.
    """

    rates: NDArray[np.float64]

    @classmethod
    def from_matrix(
        cls, scores: ArrayLike, probes: ArrayLike, gallery: ArrayLike | None = None
    ) -> "Cmc":
        """From a matrix of `scores`, and the labels of its rows and columns.

        A person counts once, by their best score. Probes of strangers are left out. Without
        `gallery`, the probes were compared with each other, and each is sought among the rest.
        """
        return cls(_core.cmc(scores, *_numbered(probes, gallery)))

    @property
    def rank1(self) -> float:
        """The share of probes whose person comes first, alone."""
        return float(self.rates[0])

    def plot(self, ax: "Axes | None" = None, label: str | None = None) -> "Axes":
        """Draws the curve."""
        ranks = np.arange(1, len(self.rates) + 1)
        return _plots.curve(
            ranks, self.rates, label, ax, xlabel="Rank", ylabel="Identification rate"
        )

    def __repr__(self) -> str:
        return f"<Cmc of {len(self.rates)} people: rank 1 {self.rank1:.2%}>"


def _numbered(
    probes: ArrayLike, gallery: ArrayLike | None
) -> tuple[NDArray[Any], NDArray[Any] | None]:
    sets = [np.ravel(probes)] if gallery is None else [np.ravel(probes), np.ravel(gallery)]
    numbers = np.unique(np.concatenate(sets), return_inverse=True)[1]
    return numbers[: len(sets[0])], None if gallery is None else numbers[len(sets[0]) :]

"""Finding faces, cutting them out and comparing two."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._faces import Face, Faces, place
from ._finding import Search
from ._models import Model, Recipe
from ._photos import (
    OnePhoto,
    OnError,
    Path,
    People,
    Photos,
    Problems,
    gather,
    gather_people,
    labels_of,
    single,
)


def detect(
    photos: Photos,
    *,
    smallest_face: int | None = None,
    detector: Path | None = None,
    on_error: OnError = "raise",
) -> Faces[Face]:
    """Every face in one photo or many, as `gaborface detect` finds them. There may be none.

    They come photo by photo, and in each the largest first. `Gallery.enroll` has the options.
    """
    with Problems(on_error) as problems:
        entries = gather(photos, problems)
        for entry in entries:
            entry.eyes = None
        return Faces(
            Face(entry.path, entry.number, *place(face))
            for batch in Search(False, detector, None, smallest_face).faces(
                entries, problems, "all"
            )
            for entry, faces in batch
            for face in faces
        )


def load_faces(
    photos: People,
    labels: Iterable[object] | None = None,
    *,
    recipe: Path | Recipe = "gabor-lbp",
    aligned: bool = False,
    detector: Path | None = None,
    on_error: OnError = "raise",
) -> tuple[NDArray[np.uint8], NDArray[np.str_]]:
    """Labelled photos as scikit-learn's X and y: a stack of `recipe`'s grey crops, and the names.

    The crops are those of `gaborface features --kind crop`. `train` says how to give the photos,
    and `Gallery.enroll` has the options.
    """
    native = Recipe(recipe)._native
    with Problems(on_error) as problems:
        entries = gather_people(photos, labels, problems)
        search = Search(aligned, detector, native.crop())
        crops, names = [native.crops([])], []
        for batch in search.faces(entries, problems, "subject", native):
            crops.append(native.crops([face for _, [face] in batch]))
            names += labels_of(entry for entry, _ in batch)
    return np.concatenate(crops), np.array(names, np.str_)


@dataclass(frozen=True)
class Verification:
    """Whether two photos show one person. It is true only if the verdict is "same".

    Attributes:
        verdict: "same", "different" or "unsure".
        score: Higher means more alike.
        threshold: The score that these two faces need, to count as one person.
        calibrated: Whether the threshold was measured, and does not rest on built-in constants.
    """

    verdict: Literal["same", "different", "unsure"]
    score: float
    threshold: float
    calibrated: bool

    @property
    def same(self) -> bool:
        """Whether the verdict is "same"."""
        return self.verdict == "same"

    def __bool__(self) -> bool:
        return self.same


def verify(
    first: OnePhoto,
    second: OnePhoto,
    *,
    model: Path | Model | None = None,
    far: float = _core.DEFAULT_FAR,
    aligned: bool = False,
    detector: Path | None = None,
) -> Verification:
    """Says whether two photos show one person, as `gaborface verify` does.

    Args:
        model: By default the built-in one or, for `aligned` crops, "quick" with nothing learned.
        far: The share of strangers' pairs that may be called the same.

    `Gallery.enroll` has the other options.
    """
    entries = [single(first, 0), single(second, 1)]
    is_whole_crop = Search(aligned, detector).is_whole_crop(entries[0])
    native = _core.Model.untrained(is_whole_crop) if model is None else Model(model)._native
    search = Search(aligned, detector, native.recipe().crop())
    (_, one), (_, other) = search.subjects(entries, Problems("raise"))
    return Verification(*native.verify(one, other, far))

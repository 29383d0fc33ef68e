"""Recipes, the models that are trained from them, and their templates."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._finding import BATCH, Search
from ._photos import (
    Entry,
    OnError,
    Path,
    People,
    Photos,
    Problems,
    gather,
    gather_people,
    labels_of,
)
from .errors import InputError, ModelError, PhotoError

Progress: TypeAlias = Callable[[str, int, int], object]


class Recipe:
    """Everything that is chosen rather than learned: one of `Recipe.NAMES`, or a TOML file."""

    NAMES = tuple(_core.Recipe.names())

    def __init__(self, name_or_file: "Path | Recipe") -> None:
        self._native: _core.Recipe = (
            name_or_file._native
            if isinstance(name_or_file, Recipe)
            else _core.Recipe.named_or_file(name_or_file)
        )

    @classmethod
    def _of(cls, native: _core.Recipe) -> "Recipe":
        recipe = cls.__new__(cls)
        recipe._native = native
        return recipe

    @classmethod
    def from_toml(cls, text: str) -> "Recipe":
        """Reads and checks a recipe's text."""
        return cls._of(_core.Recipe(text))

    def to_toml(self) -> str:
        """The recipe's text, with every default spelt out."""
        return self._native.to_toml()

    @property
    def name(self) -> str:
        """What results call it."""
        return self._native.name()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self.to_toml() == other.to_toml()

    def __hash__(self) -> int:
        return hash(self.to_toml())

    def __repr__(self) -> str:
        return f"<Recipe {self.name!r}>"


@dataclass(frozen=True, eq=False)
class Templates:
    """What a model keeps of some faces. They index and slice as an array's rows do.

    Attributes:
        data: A row of bytes for each face, the same on every platform.
        fingerprint: That of the model, which alone can score them.
        photos: For each row, its photo's number among those of the call that made it.
    """

    data: NDArray[np.uint8]
    fingerprint: int
    photos: NDArray[np.intp]

    @staticmethod
    def concatenate(parts: Iterable["Templates"]) -> "Templates":
        """Joins templates of one model."""
        parts = list(parts)
        if len({part.fingerprint for part in parts}) != 1:
            raise ModelError("give at least one set of templates, and all from one model")
        data = np.concatenate([part.data for part in parts])
        photos = np.concatenate([part.photos for part in parts])
        return Templates(data, parts[0].fingerprint, photos)

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, rows: int | slice | list[int] | NDArray[Any]) -> "Templates":
        photos = np.atleast_1d(self.photos[rows])
        return Templates(np.atleast_2d(self.data[rows]), self.fingerprint, photos)

    def __repr__(self) -> str:
        return f"<{len(self)} templates of the model {self.fingerprint:08x}>"


class Model:
    """A trained recipe: from a file, from `train`, or the built-in one, which is "general".

    It turns faces into templates, and templates into scores. Threads can share it, and it pickles.
    """

    def __init__(self, file: "Path | Model" = "general") -> None:
        self._native: _core.Model = (
            file._native if isinstance(file, Model) else _core.Model.load(file)
        )

    @classmethod
    def _of(cls, native: _core.Model) -> "Model":
        model = cls.__new__(cls)
        model._native = native
        return model

    def save(self, path: Path) -> None:
        """Writes the file that the command reads. It replaces nothing but another model."""
        self._native.save(path)

    @property
    def recipe(self) -> Recipe:
        """The recipe that was trained."""
        return Recipe._of(self._native.recipe())

    @property
    def fingerprint(self) -> int:
        """A checksum of what it learned from. Models that share it make the same templates."""
        return self._native.fingerprint()

    @property
    def info(self) -> dict[str, Any]:
        """What it was trained on and what training chose, under the keys of `gaborface info`."""
        faces, people, notes = self._native.summary()
        return {
            "recipe": self.recipe.name,
            "built_in": self._native.is_general(),
            "training_faces": faces,
            "training_people": people,
            "template_bytes": self._native.template_bytes(),
            "notes": notes,
        }

    def templates(
        self,
        photos: Photos,
        *,
        aligned: bool = False,
        detector: Path | None = None,
        on_error: OnError = "raise",
    ) -> Templates:
        """A template of the one face that each photo is of. `Gallery.enroll` has the options."""
        recipe = self._native.recipe()
        rows, numbers = [self._native.templates([], [])], []
        with Problems(on_error) as problems:
            search = Search(aligned, detector, recipe.crop())
            found = search.subjects(gather(photos, problems), problems, recipe)
            while batch := list(islice(found, 8 * BATCH)):
                names = [entry.name for entry, _ in batch]
                rows.append(self._native.templates([face for _, face in batch], names))
                numbers += [entry.number for entry, _ in batch]
        return Templates(np.concatenate(rows), self.fingerprint, np.array(numbers, np.intp))

    def scores(self, probes: Templates, gallery: Templates) -> NDArray[np.float32]:
        """A row for each probe and a column for each gallery face. Higher means more alike."""
        return self._native.scores(_stored(probes), _stored(gallery))

    def vectors(self, templates: Templates) -> NDArray[np.float32]:
        """The templates as the rows of numbers that `gaborface features` writes."""
        return self._native.vectors(_stored(templates))

    def __repr__(self) -> str:
        faces, people, _ = self._native.summary()
        return f"<Model of {self.recipe.name!r}, trained on {faces} faces of {people} people>"


def _stored(templates: Templates) -> tuple[NDArray[np.uint8], int]:
    if not isinstance(templates, Templates):
        raise TypeError(f"give the result of Model.templates, not a {type(templates).__name__}")
    return templates.data, templates.fingerprint


def train(
    photos: People,
    labels: Iterable[object] | None = None,
    *,
    recipe: Path | Recipe | None = None,
    aligned: bool = False,
    detector: Path | None = None,
    on_error: OnError = "raise",
    progress: Progress | None = None,
) -> Model:
    """Learns a model from photos of many people, as `gaborface train` does. Ctrl-C stops it.

    Args:
        photos: Folders with a subfolder for each person, lists, a mapping from names to photos, or
            one photo for each of `labels`.
        recipe: What to train afresh. By default the built-in model is adapted, which takes 8
            people; `aligned` crops train "quick", or "best" from 200 people.
        progress: Called with the stage, the steps done and all its steps, as each starts. An
            exception from it stops the training.

    `Gallery.enroll` has the other options.
    """
    with Problems(on_error) as problems:
        chosen = None if recipe is None else Recipe(recipe)._native
        entries = gather_people(photos, labels, problems)
        if not entries:
            raise InputError("there is no usable, labelled photo to learn from")
        is_whole_crop = Search(aligned, detector).is_whole_crop(entries[0])
        training = _core.Training(chosen, is_whole_crop, labels_of(entries))
        search = Search(aligned, detector, training.recipe().crop())
        used: list[Entry] = []
        faces = []
        for entry, face in search.subjects(entries, problems, training.recipe()):
            if progress:
                progress("photos", len(used), len(entries))
            used.append(entry)
            faces.append(face)
        names = [entry.name for entry in used]
        model, copies = training.run(faces, labels_of(used), names, progress)
    # The training is not thrown away for these.
    with Problems("warn") as problems:
        for copy in copies:
            problems.add(PhotoError(f"{names[copy]}: it appears under two names; keep only one"))
    return Model._of(model)

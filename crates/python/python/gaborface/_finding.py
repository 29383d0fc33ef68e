"""From entries to their faces, a batch at a time."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from . import _core
from ._faces import Face
from ._photos import Entry, Path, Problems
from ._pixels import to_bytes
from ._warning import warn
from .errors import InputError

# Photos whose faces are found at once, on all cores. Ctrl-C takes effect between batches.
BATCH = 32

Found = list[_core.Face] | _core.Refused
Wanted: TypeAlias = Literal["all", "subject", "subject-and-origin"]


@lru_cache(maxsize=8)
def _finder(
    detects: bool, weights: str | None, crop: str | None, smallest_face: int | None
) -> _core.Finder:
    finder = _core.Finder(detects, weights, crop, smallest_face)
    if finder.warning:
        warn(finder.warning)
    return finder


@dataclass(frozen=True)
class Search:
    """How faces are found. They will cover `crop`, a recipe's geometry."""

    aligned: bool
    detector: Path | None
    crop: str | None = None
    smallest_face: int | None = None

    def __post_init__(self) -> None:
        if self.smallest_face is not None and self.smallest_face < 1:
            raise InputError(f"smallest_face is {self.smallest_face}; give pixels, from 1 upward")

    def is_whole_crop(self, entry: Entry) -> bool:
        """Whether the photo will be used whole, rather than framed by its eyes."""
        if isinstance(entry.content, Face):
            return entry.content.eyes is None
        return self.aligned and entry.eyes is None

    def outcomes(
        self, entries: Sequence[Entry], wanted: Wanted, recipe: _core.Recipe | None = None
    ) -> Iterator[list[tuple[Entry, Found]]]:
        """The `wanted` faces of each photo, or else why there are none."""
        for start in range(0, len(entries), BATCH):
            batch = entries[start : start + BATCH]
            new = [entry for entry in batch if not isinstance(entry.content, Face)]
            photos = [(_content(entry), entry.name, (entry.eyes, entry.box)) for entry in new]
            found = iter(self._finder_for(new).find(photos, wanted, recipe))
            yield [(entry, self._known_face(entry) or next(found)) for entry in batch]

    def faces(
        self,
        entries: Sequence[Entry],
        problems: Problems,
        wanted: Wanted,
        recipe: _core.Recipe | None = None,
    ) -> Iterator[list[tuple[Entry, list[_core.Face]]]]:
        """The same, with the failures going to `problems`."""
        for batch in self.outcomes(entries, wanted, recipe):
            for _, found in batch:
                if isinstance(found, _core.Refused):
                    problems.add(found.exception())
            yield [(entry, found) for entry, found in batch if isinstance(found, list)]

    def subjects(
        self,
        entries: Sequence[Entry],
        problems: Problems,
        recipe: _core.Recipe | None = None,
        wanted: Wanted = "subject",
    ) -> Iterator[tuple[Entry, _core.Face]]:
        """The one face that each photo is of."""
        for batch in self.faces(entries, problems, wanted, recipe):
            yield from ((entry, face) for entry, [face] in batch)

    def _finder_for(self, entries: Sequence[Entry]) -> _core.Finder:
        if self.aligned or all(entry.eyes for entry in entries):
            return _finder(False, None, self.crop, None)
        weights = self.detector or os.environ.get(_core.WEIGHTS_VARIABLE)
        return _finder(
            True, os.path.abspath(weights) if weights else None, self.crop, self.smallest_face
        )

    def _known_face(self, entry: Entry) -> list[_core.Face] | None:
        if not isinstance(entry.content, Face):
            return None
        if self.crop and not entry.content._native.covers(self.crop):
            raise InputError(
                f"{entry.name}: this model's crop is larger than what a Face keeps; give "
                "Photo(image, face.eyes)"
            )
        return [entry.content._native]


def _content(entry: Entry) -> object:
    if isinstance(entry.content, bytes):
        return entry.content
    return to_bytes(entry.content, entry.name) if entry.path is None else entry.path

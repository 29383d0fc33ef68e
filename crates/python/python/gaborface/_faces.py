"""Faces that have been found or named."""

import os
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from . import _core, _plots
from ._pixels import to_bytes
from .errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Point: TypeAlias = tuple[float, float]
Eyes: TypeAlias = tuple[Point, Point]
Box: TypeAlias = tuple[float, float, float, float]

_MOST_SHOWN = 50


@dataclass(frozen=True)
class Face:
    """A face and its place. It keeps its own pixels, so it serves wherever a photo does.

    Positions are (x, y) in pixels of the upright image.

    Attributes:
        path: The photo's file, if it has one.
        photo: The photo's number among those of the call, from 0.
        box: (x, y, width, height).
        eyes: The eye on the image's left, then the other. A ready-made crop has none.
        landmarks: If it was detected: the eyes, the tip of the nose and the corners of the mouth.
    """

    path: str | None
    photo: int
    box: Box
    eyes: Eyes | None
    landmarks: tuple[Point, ...] | None = field(repr=False)
    _native: _core.Face = field(repr=False, compare=False)

    def _caption(self) -> str:
        return ""

    def _repr_html_(self) -> str:
        picture = b64encode(self._native.jpeg()).decode()
        source = f"photo {self.photo}" if self.path is None else _core.legible(self.path)
        return (
            '<figure style="display:inline-block;margin:4px;text-align:center">'
            f'<img src="data:image/jpeg;base64,{picture}" height="112" alt="{escape(source)}" '
            f'title="{escape(source)}"><figcaption>{escape(self._caption())}</figcaption></figure>'
        )


class Candidate(NamedTuple):
    """An enrolled person, and how like a face they are. Higher means more alike."""

    name: str
    score: float


@dataclass(frozen=True)
class Match(Face):
    """A `Face`, and whom it shows.

    Attributes:
        name: The first candidate, or None for a stranger.
        threshold: The score that this face needs, to be named as the first candidate.
        calibrated: Whether the threshold was measured, and does not rest on built-in constants.
        candidates: The most alike people, best first.
    """

    name: str | None
    threshold: float
    calibrated: bool
    candidates: tuple[Candidate, ...]

    @property
    def score(self) -> float:
        """The first candidate's score."""
        return self.candidates[0].score

    def _caption(self) -> str:
        return f"{self.name or 'unknown'} {self.score:.2f}"


Place: TypeAlias = tuple[Box, Eyes | None, tuple[Point, ...] | None, _core.Face]


def place(face: _core.Face) -> Place:
    """The fields of a `Face` that follow its photo's."""
    points = face.points()
    return face.bounds(), face.eyes(), tuple(points) if points else None, face


AnyFace = TypeVar("AnyFace", bound=Face)


class Faces(list[AnyFace]):
    """A list of faces, which plots and which a notebook shows."""

    def plot(self, image: object = None, ax: "Axes | None" = None) -> "Axes":
        """Draws the boxes and names over the photo, whose `image` is needed if it had no file."""
        if len({(face.path, face.photo) for face in self}) > 1:
            raise InputError("these faces are from several photos; plot one photo's at a time")
        if image is None and not (self and self[0].path):
            raise InputError("these faces have no file to draw on; give their image")
        image = self[0].path if image is None else image
        if isinstance(image, str | os.PathLike):
            image = _core.read_image(image)
        pixels = to_bytes(image, "the image")
        return _plots.boxes(pixels, [(face.box, face._caption()) for face in self], ax)

    def _repr_html_(self) -> str:
        shown = "".join(face._repr_html_() for face in self[:_MOST_SHOWN])
        rest = f"<p>and {len(self) - _MOST_SHOWN} more</p>" if len(self) > _MOST_SHOWN else ""
        return f"<div>{shown or 'no faces'}{rest}</div>"

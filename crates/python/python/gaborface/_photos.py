"""The many ways to give photos, as one list of entries."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._faces import Box, Eyes, Face
from ._pixels import is_one_image, is_pillow
from ._warning import warn
from .errors import InputError, PhotoError

if TYPE_CHECKING:
    from PIL.Image import Image

Path: TypeAlias = str | os.PathLike[str]
Pixels: TypeAlias = "Path | bytes | NDArray[Any] | Image"
OnePhoto: TypeAlias = "Pixels | Photo | Face"
Photos: TypeAlias = "OnePhoto | Iterable[OnePhoto]"
People: TypeAlias = "Photos | Mapping[str, Photos]"
OnError: TypeAlias = Literal["raise", "warn"]
Collection: TypeAlias = Literal["photos", "album", "people", "file-names"]


@dataclass(frozen=True, eq=False)
class Photo:
    """A photo, and which face of it is meant.

    Attributes:
        eyes: That face's, as ((x, y), (x, y)), so that nothing is detected.
        box: Or else (x, y, width, height) round it, which may be loose.
    """

    image: Pixels
    eyes: ArrayLike | None = None
    box: ArrayLike | None = None


@dataclass(eq=False)
class Entry:
    """One photo. Messages call it `name`."""

    content: object
    name: str
    label: str | None = None
    eyes: Eyes | None = None
    number: int = 0
    box: Box | None = None

    @property
    def path(self) -> str | None:
        if isinstance(self.content, Face):
            return self.content.path
        return os.fspath(self.content) if isinstance(self.content, str | os.PathLike) else None


class Problems:
    """Raises the first problem with a photo or, if asked, warns of all when the block ends."""

    def __init__(self, on_error: OnError) -> None:
        if on_error not in ("raise", "warn"):
            raise InputError(f'on_error is {on_error!r}; give "raise" or "warn"')
        self._raises = on_error == "raise"
        self.found: list[Exception] = []

    def add(self, problem: Exception) -> None:
        if self._raises:
            raise problem
        self.found.append(problem)

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, *_: object) -> None:
        for problem in self.found:
            warn(f"left out {problem}")


def is_path(photo: object) -> bool:
    return isinstance(photo, str | os.PathLike)


def listed(photos: Any) -> list[Any]:  # noqa: ANN401
    """One photo or many, as a list."""
    if isinstance(photos, np.ndarray):
        is_one = is_one_image(photos) or (photos.ndim < 2 and photos.dtype.kind not in "OU")
    else:
        is_one = is_path(photos) or isinstance(photos, bytes) or is_pillow(photos)
    return [photos] if is_one or not isinstance(photos, Iterable) else list(photos)


def single(photo: object, number: int = 0) -> Entry:
    """The entry of what must be one photo, and no folder or list."""
    entry = Entry(photo, "", number=number)
    if isinstance(photo, Photo):
        entry.content = photo.image
        eyes, box = np.asarray(photo.eyes, float), np.asarray(photo.box, float)
        if eyes.shape == (2, 2) and photo.box is None:
            entry.eyes = tuple(eyes[0]), tuple(eyes[1])
        elif box.shape == (4,) and photo.eyes is None:
            entry.box = tuple(box)
        else:
            raise InputError("give a Photo eyes=((x, y), (x, y)) or box=(x, y, width, height)")
    path = entry.path
    entry.name = f"photo {number}" if path is None else _core.legible(path)
    return entry


def gather(photos: Photos, problems: Problems, collection: Collection = "photos") -> list[Entry]:
    """The photos, with folders and lists expanded as by the command."""
    entries: list[Entry] = []
    for are_paths, run in groupby(listed(photos), is_path):
        if not are_paths:
            entries += [single(photo, number) for number, photo in enumerate(run, len(entries))]
            continue
        found, failures = _core.gather(list(run), collection)
        entries += [Entry(*one, number) for number, one in enumerate(found, len(entries))]
        for failure in failures:
            problems.add(failure)
    return entries


def gather_people(
    photos: People, labels: Iterable[object] | None, problems: Problems, by_file_name: bool = False
) -> list[Entry]:
    """The photos that have a label: from `labels`, a mapping, their folder, list or file."""
    if by_file_name and (labels is not None or isinstance(photos, Mapping)):
        raise InputError("give either names or by_file_name=True")
    if labels is not None:
        entries = [single(photo, number) for number, photo in enumerate(listed(photos))]
        names = listed(labels)
        if len(names) != len(entries):
            raise InputError(f"got {len(names)} labels for {len(entries)} photos; give one each")
        for entry, name in zip(entries, names, strict=True):
            entry.label = _label(name)
    elif isinstance(photos, Mapping):
        entries = []
        for name, theirs in photos.items():
            for entry in gather(theirs, problems):
                entry.label = _label(name)
                entry.name += "" if entry.path else f" of {name}"
                entries.append(entry)
    else:
        entries = gather(photos, problems, "file-names" if by_file_name else "people")
    remedy = "give labels, a folder with one subfolder for each person, or a list with labels"
    for entry in entries:
        if entry.label is None:
            problems.add(PhotoError(f"{entry.name}: nothing says whom it shows; {remedy}"))
    entries = [entry for entry in entries if entry.label is not None]
    for one, other in _core.lookalike_names(labels_of(entries)):
        warn(f"{one!r} and {other!r} count as two people; if they are one, spell them alike")
    return entries


def labels_of(entries: Iterable[Entry]) -> list[str]:
    return [entry.label or "" for entry in entries]


def _label(name: object) -> str | None:
    # A table's missing value is None or NaN.
    return None if name is None or (isinstance(name, float) and np.isnan(name)) else str(name)

"""Enrolled people in one file."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from . import _core
from ._faces import Box, Candidate, Faces, Match, place
from ._finding import Search
from ._models import Model
from ._photos import OnError, Path, People, Photos, Problems, gather, gather_people, listed
from ._warning import warn
from .errors import InputError, PhotoError


class EnrolledFace(NamedTuple):
    """One face in a gallery, with the `source` photo and its `box` there, if it had a file."""

    id: int
    name: str
    source: str | None
    box: Box | None


class Doubt(NamedTuple):
    """A new face that is `like` another person or, if that is None, unlike its own."""

    id: int
    name: str
    photo: str
    like: str | None

    def __str__(self) -> str:
        finding = f"looks like {self.like!r}" if self.like else "is unlike their other photos"
        return (
            f"{self.photo}: is enrolled as {self.name!r}, but {finding}; if it is wrong, use "
            f"relabel or remove_faces on the id {self.id}"
        )


@dataclass(frozen=True)
class Enrolment:
    """What became of some photos.

    Attributes:
        added: How many are new.
        already: How many were enrolled already, and changed nothing.
        refused: With on_error="warn", the exception for each of the rest.
        doubts: The new faces that look mislabelled, among the first 10,000. Each is warned of.
    """

    added: int
    already: int
    refused: tuple[Exception, ...] = ()
    doubts: tuple[Doubt, ...] = ()


class Gallery:
    """Enrolled people in one file, which the command reads and writes too.

    The file is made if need be, unless `create` is false. Every change is one transaction, and
    Ctrl-C undoes it. Threads and processes can share a gallery; it pickles as its path.
    """

    def __init__(self, path: Path, create: bool = True) -> None:
        self._native = _core.Gallery(path, create)
        self.path: str = os.path.abspath(path)

    def close(self) -> None:
        """Closes the file. Every change has been saved already."""
        self._native.close()

    def __enter__(self) -> "Gallery":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type["Gallery"], tuple[str, bool]]:
        return Gallery, (self.path, False)

    def enroll(
        self,
        name: str,
        photos: Photos,
        *,
        aligned: bool = False,
        smallest_face: int | None = None,
        detector: Path | None = None,
        on_error: OnError = "raise",
    ) -> Enrolment:
        """Adds photos that are each plainly of the person called `name`.

        A new gallery uses the built-in model or, for `aligned` crops, learns from its people.

        Args:
            photos: One or many of: a path to a photo, a folder or a list; a grey or RGB array; a
                Pillow image; an image file's bytes; a `Photo` with eyes or a box; a `Face`.
            aligned: The images are face crops already, to be used whole with no detector.
            smallest_face: Look for faces down to this width in pixels. By default it is about 60
                in a 12-megapixel photo, and less is slower.
            detector: YuNet's weights, in place of `$GABORFACE_DETECTOR` or of the copy that is
                downloaded on first use.
            on_error: "raise" raises a `PhotoError` for the first unusable photo, and "warn"
                leaves each out with a warning.
        """
        if not isinstance(name, str):
            raise TypeError(f"the name comes first, and must be a str, not {type(name).__name__}")
        return self.enroll_people(
            {name: photos},
            aligned=aligned,
            smallest_face=smallest_face,
            detector=detector,
            on_error=on_error,
        )

    def enroll_people(
        self,
        photos: People,
        labels: Iterable[object] | None = None,
        *,
        by_file_name: bool = False,
        aligned: bool = False,
        smallest_face: int | None = None,
        detector: Path | None = None,
        on_error: OnError = "raise",
    ) -> Enrolment:
        """Adds many people at once, as `gaborface enroll` does.

        Args:
            photos: Folders with a subfolder for each person, lists, a mapping from names to
                photos, or one photo for each of `labels`.
            by_file_name: Each file is named after its person, as Ada.jpg is.

        `enroll` has the other options.
        """
        with Problems(on_error) as problems:
            entries = gather_people(photos, labels, problems, by_file_name)
            search = Search(aligned, detector, self._native.model().recipe().crop(), smallest_face)

            def arrivals() -> Iterator[tuple[str, _core.Face, str, str | None]]:
                entry = None
                for entry, face in search.subjects(entries, problems, None, "subject-and-origin"):
                    yield entry.label or "", face, entry.name, entry.path
                if entry is None:
                    raise PhotoError("no photo could be enrolled; give one that shows a face")

            added, already, refused, doubted = self._native.enroll(arrivals(), None, False)
            doubts = tuple(map(Doubt._make, doubted))
            for doubt in doubts:
                warn(str(doubt))
            for refusal in refused:
                if added:
                    refusal.add_note(f"The {added} usable new photos were enrolled.")
                problems.add(refusal)
        return Enrolment(added, already, tuple(problems.found), doubts)

    def identify(
        self,
        photos: Photos,
        *,
        far: float = _core.DEFAULT_FAR,
        top: int = _core.DEFAULT_TOP,
        aligned: bool = False,
        smallest_face: int | None = None,
        detector: Path | None = None,
        on_error: OnError = "raise",
    ) -> Faces[Match]:
        """Names every face in one photo or many, as `gaborface identify` does. There may be none.

        Args:
            far: The share of strangers' faces that may be given a name.
            top: How many candidates to list for each face.

        `enroll` has the other options.
        """
        if top < 1:
            raise InputError(f"top is {top}; give a whole number from 1 upward")
        index = self._native.index(far, top)
        if index.names_nobody:
            warn(
                "this model was trained on too few people for this rate, so not even a photo and "
                "its copy would match; train on more people or with no recipe, or raise far"
            )
        search = Search(aligned, detector, index.crop(), smallest_face)
        matches: Faces[Match] = Faces()
        with Problems(on_error) as problems:
            entries = gather(photos, problems, "album")
            if entries:
                index.check_route(search.is_whole_crop(entries[0]))
            for batch in search.faces(entries, problems, "all"):
                outcomes = index.identify([(entry.name, faces) for entry, faces in batch])
                for (entry, faces), outcome in zip(batch, outcomes, strict=True):
                    if isinstance(outcome, Exception):
                        problems.add(outcome)
                        continue
                    for face, (name, threshold, calibrated, alike) in zip(
                        faces, outcome, strict=True
                    ):
                        verdict = name, threshold, calibrated, tuple(map(Candidate._make, alike))
                        matches.append(Match(entry.path, entry.number, *place(face), *verdict))
        return matches

    @property
    def people(self) -> dict[str, int]:
        """Each name, in order, with its number of photos."""
        return dict(self._native.people())

    def faces(self, name: str) -> list[EnrolledFace]:
        """A person's faces, in the order in which they were enrolled."""
        return [EnrolledFace(*face) for face in self._native.faces(name)]

    def rename(self, old: str, new: str, *, merge: bool = False) -> None:
        """Gives a person a name that nobody has or, with `merge`, makes two people one."""
        if merge:
            self._native.merge(old, new)
        else:
            self._native.rename(old, new)

    def relabel(self, ids: int | Iterable[int], name: str) -> int:
        """Gives the faces with these `ids` to a person, who may be new. Returns their count."""
        return self._native.relabel(listed(ids), name)

    def remove_faces(self, ids: int | Iterable[int]) -> int:
        """Erases single faces, as `remove` does people. Returns their count."""
        return self._native.remove_faces(listed(ids))

    def remove(self, *names: str) -> int:
        """Erases all of these people or, if one is not enrolled, none. Returns their photos' count.

        A gallery that learns from its people learns again. A trained model stays as it is.
        """
        return self._native.remove(list(names))

    @property
    def model(self) -> Model:
        """The model in use."""
        return Model._of(self._native.model())

    @property
    def learns(self) -> bool:
        """Whether the model is learned from the people enrolled."""
        return self._native.learns()

    def use_model(self, model: Path | Model) -> None:
        """Moves everyone to a trained model, or to "general". It needs no photos."""
        self._native.enroll(iter(()), Model(model)._native, False)

    def learn(self) -> None:
        """From now on learns from whoever is enrolled, with nothing pretrained."""
        self._native.enroll(iter(()), None, True)

    def check(self) -> None:
        """Reads the whole file, and raises a `GalleryError` if any of it is damaged."""
        self._native.check()

    def __repr__(self) -> str:
        return f"Gallery({self.path!r})"

    def _repr_html_(self) -> str | None:
        if self._native.is_closed():
            return None
        people = self.people.items()
        rows = "".join(f"<tr><td>{escape(name)}<td>{photos}" for name, photos in people)
        caption = f"<caption>{escape(_core.legible(self.path))}</caption>"
        return f"<table>{caption}<tr><th>Name<th>Photos{rows}</table>"

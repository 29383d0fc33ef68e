"""Grouping unlabelled faces by person."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from . import _core
from ._faces import Face, Faces, place
from ._finding import Search
from ._gallery import Gallery
from ._models import Model, Progress
from ._photos import OnError, Path, Photos, Problems, gather
from .errors import InputError

_MOST_SHOWN = 20


class Group(Faces[Face]):
    """Faces of one person, the most typical first. `Gallery.enroll` takes them as they are.

    Attributes:
        resembles: An enrolled person, if these seem to be what the gallery missed of them.
    """

    def __init__(self, faces: Iterable[Face], resembles: str | None = None) -> None:
        super().__init__(faces)
        self.resembles = resembles


@dataclass(frozen=True)
class Clustering:
    """Where `cluster` put each face. A notebook shows the largest groups.

    Attributes:
        groups: Those of two faces or more, largest first.
        alone: The faces that stand alone.
        known: The faces that the gallery named.
    """

    groups: list[Group]
    alone: Faces[Face]
    known: Faces[Face]

    def __repr__(self) -> str:
        grouped = f"{sum(map(len, self.groups))} faces in {len(self.groups)} groups"
        return f"<{grouped}, {len(self.alone)} alone, {len(self.known)} known>"

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(repr(self)[1:-1])}</p>"]
        for number, group in enumerate(self.groups[:_MOST_SHOWN]):
            guess = f", probably {escape(group.resembles)}" if group.resembles else ""
            parts.append(f"<h4>groups[{number}]{guess}</h4>{group._repr_html_()}")
        return f"<div>{''.join(parts)}</div>"


def cluster(
    photos: Photos,
    *,
    gallery: Gallery | None = None,
    model: Path | Model | None = None,
    far: float = _core.DEFAULT_CLUSTER_FAR,
    aligned: bool = False,
    smallest_face: int | None = None,
    detector: Path | None = None,
    on_error: OnError = "raise",
    progress: Progress | None = None,
) -> Clustering:
    """Groups every face of some photos by person, as `gaborface cluster` does.

    Groups err towards purity, so one person may have several.

    Args:
        gallery: Leave out the faces that it names, and use its model.
        model: By default the built-in one or, for `aligned` crops, "quick" with nothing learned.
        far: How often a stranger may pass for a group's person. More gives larger groups.

    `Gallery.enroll` has the other options, and `train` says how to follow the progress.
    """
    if gallery is not None and model is not None:
        raise InputError("a gallery brings its own model; give one or the other")
    known = None
    if gallery is not None and gallery.people:
        known = gallery._native.index(_core.DEFAULT_FAR, _core.DEFAULT_TOP)
        model = gallery.model
    native = _core.Model.untrained(aligned) if model is None else Model(model)._native
    search = Search(aligned, detector, native.recipe().crop(), smallest_face)
    album, found = _core.Album(native, far), list[Face]()
    with Problems(on_error) as problems:
        entries = gather(photos, problems, "album")
        if known and entries:
            known.check_route(search.is_whole_crop(entries[0]))
        for batch in search.faces(entries, problems, "all"):
            if progress and batch:
                progress("photos", batch[0][0].number, len(entries))
            added = [(entry.name, faces, search.is_whole_crop(entry)) for entry, faces in batch]
            for (entry, faces), failure in zip(batch, album.add(added), strict=True):
                if failure:
                    problems.add(failure)
                else:
                    found += [Face(entry.path, entry.number, *place(face)) for face in faces]
    groups, alone, named = album.cluster(known, progress)
    face = found.__getitem__
    return Clustering(
        [Group(map(face, members), resembles) for members, resembles in groups],
        Faces(map(face, alone)),
        Faces(map(face, named)),
    )

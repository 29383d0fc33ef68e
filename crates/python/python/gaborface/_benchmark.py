"""Recipes and your own vectors, compared on your own labelled photos."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._curves import Cmc, Roc
from ._finding import Search
from ._models import Progress, Recipe
from ._photos import Path, People, Problems, gather_people, is_path, listed
from ._settings import to_json

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class BenchmarkResults:
    """What `benchmark` measured. It prints as tables, and a notebook shows the whole report.

    Attributes:
        json: The content of results.json.
        text: The tables that the command prints.
        html: The content of report.html.
        roc: Each run's ROC, by its name.
        cmc: Each run's CMC.
    """

    json: dict[str, Any]
    text: str
    html: str
    roc: dict[str, Roc]
    cmc: dict[str, Cmc]

    @property
    def metrics(self) -> dict[str, dict[str, float]]:
        """Each run's rates, such as "rank1", "eer" and "vr_at_0.01", as fractions."""
        return {run["recipe"]: run["metrics"] for run in self.json["runs"]}

    @property
    def intervals(self) -> dict[str, dict[str, list[float]]]:
        """The 95% interval of each of those."""
        return {run["recipe"]: run["intervals"] for run in self.json["runs"]}

    def plot(self, kind: Literal["roc", "cmc"] = "roc", ax: "Axes | None" = None) -> "Axes":
        """Draws every run's curve."""
        curves: dict[str, Mapping[str, Roc | Cmc]] = {"roc": self.roc, "cmc": self.cmc}
        for name, curve in curves[kind].items():
            ax = curve.plot(ax, name)
        assert ax is not None, "there is at least one run"
        return ax

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        style = "width:100%;height:40em;border:0"
        return f'<div><iframe sandbox srcdoc="{escape(self.html)}" style="{style}"></iframe></div>'


def benchmark(
    photos: People,
    labels: Iterable[object] | None = None,
    *,
    recipes: Path | Recipe | Iterable[Path | Recipe] = (),
    vectors: Mapping[str, ArrayLike] | None = None,
    fuse: str | Iterable[str] = (),
    studies: str | Iterable[str] = (),
    split: Literal["people", "photos"] | None = None,
    enroll: int | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    out: Path | None = None,
    with_faces: bool = False,
    aligned: bool = False,
    detector: Path | None = None,
    progress: Progress | None = None,
) -> BenchmarkResults:
    """Compares recipes and other systems on the same splits, as `gaborface benchmark` does.

    A photo with no face counts as a failure, and copies of one picture are left out.

    Args:
        recipes: What to train and test. With no `vectors` either, it is "gabor-lbp".
        vectors: Other systems' features by name, with a row for each photo that `load_faces`
            gives. They compete by their cosine.
        fuse: Pairs of those whose scores are fused too, each written "NAME+NAME".
        studies: The papers' experiments to add, such as "table1".
        split: What training and test keep apart. By default people, if 100 have several photos.
        enroll: The most photos of a person in the gallery: by default 2 by photos, 1 by people.
        rounds: How many splits to draw: by default 5 up to 1,000 photos, 3 up to 5,000, else 1.
        seed: The seed of the draws, by default 0.
        out: A folder for results.json, report.html, the figures and the scores.
        with_faces: Show each recipe's stages and worst errors in the report.

    `train` says how to give the photos and follow the progress.
    """
    given = photos if isinstance(photos, Mapping) else listed(photos)
    entries = gather_people(given, labels, Problems("raise"))
    paths = [one for one in given if is_path(one)] if isinstance(given, list) else []
    chosen, vectors = listed(recipes), vectors or {}
    settings: dict[str, object] = {"fuse": listed(fuse), "studies": listed(studies), "split": split}
    settings |= {"enroll": enroll, "rounds": rounds, "seed": seed, "with_faces": with_faces}
    plan = _core.Benchmark(
        [one._native if isinstance(one, Recipe) else one for one in chosen],
        list(vectors.items()),
        to_json(settings),
        paths if labels is None else [],
        len(entries),
    )
    subjects: list[tuple[str, str, _core.Face | _core.Refused]] = []
    for batch in Search(aligned, detector, plan.crop()).outcomes(entries, "subject"):
        if progress:
            progress("photos", len(subjects), len(entries))
        for entry, found in batch:
            subject = found[0] if isinstance(found, list) else found
            subjects.append((entry.name, entry.label or "", subject))

    shown = {"recipes": chosen, "vectors": list(vectors), **settings, "aligned": aligned}
    options = "".join(f", {key}={value!r}" for key, value in shown.items() if value)
    call = f"gaborface.benchmark({paths if 0 < len(paths) < 10 else '...'}{options})"
    content, text, html, curves = plan.run(subjects, out, call, progress)
    results = json.loads(content)
    by_name = dict(zip((run["recipe"] for run in results["runs"]), curves, strict=True))
    rocs = {name: Roc._of(roc) for name, (roc, _) in by_name.items()}
    cmcs = {name: Cmc(np.array(rates)) for name, (_, rates) in by_name.items()}
    return BenchmarkResults(results, text, html, rocs, cmcs)

"""Drawing with matplotlib, which is imported only here and only when needed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BOX_COLOUR = "#0072b2"


def _axes(given: "Axes | None") -> "Axes":
    if given is not None:
        return given
    try:
        from matplotlib import pyplot
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("plots need matplotlib: pip install matplotlib") from error
    return pyplot.subplots()[1]


def boxes(
    pixels: NDArray[np.uint8],
    faces: Iterable[tuple[tuple[float, float, float, float], str]],
    ax: "Axes | None",
) -> "Axes":
    ax = _axes(ax)
    from matplotlib.patches import Rectangle

    ax.imshow(pixels, cmap="gray", vmin=0, vmax=255)
    for (x, y, width, height), caption in faces:
        ax.add_patch(Rectangle((x, y), width, height, fill=False, color=_BOX_COLOUR, linewidth=2))
        if caption:
            behind = {"color": _BOX_COLOUR, "pad": 1}
            ax.text(x, y, caption, color="white", va="bottom", bbox=behind, parse_math=False)
    ax.set_axis_off()
    return ax


def curve(
    x: NDArray[Any], y: NDArray[Any], label: str | None, ax: "Axes | None", **settings: object
) -> "Axes":
    ax = _axes(ax)
    ax.plot(x, y, label=label)
    ax.set(**settings)
    ax.grid(visible=True, alpha=0.3)
    if label:
        for text in ax.legend(loc="lower right").get_texts():
            text.set_parse_math(False)
    return ax

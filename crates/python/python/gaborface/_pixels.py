"""Arrays and Pillow images as the grey or RGB bytes in which faces are found."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

_CHANNELS = (1, 3, 4)


def is_pillow(photo: object) -> bool:
    module = sys.modules.get("PIL.Image")
    return module is not None and isinstance(photo, module.Image)


def is_one_image(array: NDArray[Any]) -> bool:
    """Whether the array is an image, rather than a stack of images or a list of paths."""
    has_channels = array.ndim == 3 and array.shape[2] in _CHANNELS
    return array.ndim == 2 or has_channels


def to_bytes(photo: object, name: str) -> NDArray[np.uint8]:
    """The pixels, of the shape (height, width) or (height, width, 3). Alpha is ignored."""
    pixels = np.asarray(_upright(photo) if is_pillow(photo) else photo)
    if pixels.dtype.kind not in "iuf":
        raise TypeError(f"{name} is a {type(photo).__name__}; give a path, an array or an image")
    if not is_one_image(pixels) or pixels.size == 0:
        raise InputError(
            f"{name} has the shape {pixels.shape}; give (height, width) for grey or "
            "(height, width, 3) for RGB"
        )
    if pixels.ndim == 3:
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., :3]
    if pixels.dtype == np.uint8:
        return pixels
    return np.asarray(np.rint(pixels * np.float32(255 / _white(pixels, name))), np.uint8)


def _white(pixels: NDArray[Any], name: str) -> int:
    least, most = pixels.min(), pixels.max()
    if pixels.dtype.kind == "u" and pixels.dtype.itemsize == 2 and most > 255:
        return 65535
    if not 0 <= least <= most <= 255:
        raise InputError(
            f"{name} has values from {least} to {most}; give 0 to 255, or floats from 0 to 1"
        )
    return 1 if pixels.dtype.kind == "f" and most <= 1 else 255


def _upright(image: Any) -> object:  # noqa: ANN401
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    is_grey = image.getbands() in (("L",), ("I",), ("F",))
    return image if is_grey else image.convert("RGB")

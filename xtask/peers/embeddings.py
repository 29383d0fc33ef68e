"""dlib's ResNet, with the HOG detector and five-point alignment that `face_recognition` uses."""

import functools
import importlib.metadata
from typing import Any

import dlib
import numpy as np

from work import Array, Work

# dlib's five points on a frontal face, as x + iy in eye distances from the eyes' midpoint: the
# outer and inner corner of the eye on the image's right, those of the other, and the nose's base.
FRONTAL_POINTS = np.array([0.7, 0.3, -0.7, -0.3, 0.72j])


@functools.cache
def models() -> tuple[Any, Any, Any]:
    # The package's own accessors need `pkg_resources`, which setuptools no longer ships.
    package = importlib.metadata.distribution("face-recognition-models")
    folder = package.locate_file("face_recognition_models/models")
    return (
        dlib.get_frontal_face_detector(),
        dlib.shape_predictor(f"{folder}/shape_predictor_5_face_landmarks.dat"),
        dlib.face_recognition_model_v1(f"{folder}/dlib_face_recognition_resnet_model_v1.dat"),
    )


def resnet(photo: Array, eyes: list[list[float]] | None) -> Work:
    """1 if dlib found the face and 0 if not, then the face's 128 values.

    The face is the one around `eyes` or, without them, around the photo's centre. If dlib does not
    find it, its points are placed by the eyes, or else sought with the whole photo as the box.
    """
    detect, find_points, network = models()
    height, width = photo.shape[:2]
    whole = dlib.rectangle(0, 0, width - 1, height - 1)
    pupils = None if eyes is None else np.array(eyes) @ [1, 1j]
    centre = complex(width, height) / 2 if pupils is None else pupils.mean()

    def point(at: complex) -> Any:  # noqa: ANN401
        return dlib.point(round(at.real), round(at.imag))

    def run() -> Array:
        boxes = (box for enlargements in (0, 1) for box in detect(photo, enlargements))
        box = next((box for box in boxes if box.contains(point(centre))), None)
        if box is None and pupils is not None:
            placed = centre + (pupils[1] - pupils[0]) * FRONTAL_POINTS
            points = dlib.full_object_detection(whole, [point(at) for at in placed])
        else:
            points = find_points(photo, whole if box is None else box)
        return np.array([box is not None, *network.compute_face_descriptor(photo, points)])

    return Work(run)

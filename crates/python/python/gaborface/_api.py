"""Every public name that needs NumPy alone."""

from ._album import Clustering, Group, cluster
from ._benchmark import BenchmarkResults, benchmark
from ._core import (
    GaborKernel,
    align,
    gabor_bank,
    gabor_filter,
    local_binary_pattern,
    local_dct,
    local_ternary_pattern,
    normalise_lighting,
    read_image,
    resize,
)
from ._curves import Cmc, OperatingPoint, Roc
from ._faces import Candidate, Face, Faces, Match
from ._gallery import Doubt, EnrolledFace, Enrolment, Gallery
from ._models import Model, Recipe, Templates, train
from ._photos import Photo
from ._recognition import Verification, detect, load_faces, verify

__all__ = [
    "BenchmarkResults",
    "Candidate",
    "Clustering",
    "Cmc",
    "Doubt",
    "EnrolledFace",
    "Enrolment",
    "Face",
    "Faces",
    "GaborKernel",
    "Gallery",
    "Group",
    "Match",
    "Model",
    "OperatingPoint",
    "Photo",
    "Recipe",
    "Roc",
    "Templates",
    "Verification",
    "align",
    "benchmark",
    "cluster",
    "detect",
    "gabor_bank",
    "gabor_filter",
    "load_faces",
    "local_binary_pattern",
    "local_dct",
    "local_ternary_pattern",
    "normalise_lighting",
    "read_image",
    "resize",
    "train",
    "verify",
]

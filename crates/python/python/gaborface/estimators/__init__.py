"""Feature extractors, subspaces and fusions as scikit-learn transformers.

They fit, transform and pickle without scikit-learn too. They compute in float32.
"""

from ._base import NotFittedError
from ._extractors import CurvatureFeatures, DCTFeatures, GaborFeatures, LBPFeatures, Lighting
from ._fusions import SFFS, FeatureFusion, LLRFusion, PLSRFusion, ZScoreFusion
from ._subspaces import DCV, LDA, PCA, KernelDCV, KernelPCA, WithinClassWhitening

__all__ = [
    "DCV",
    "LDA",
    "PCA",
    "SFFS",
    "CurvatureFeatures",
    "DCTFeatures",
    "FeatureFusion",
    "GaborFeatures",
    "KernelDCV",
    "KernelPCA",
    "LBPFeatures",
    "LLRFusion",
    "Lighting",
    "NotFittedError",
    "PLSRFusion",
    "WithinClassWhitening",
    "ZScoreFusion",
]

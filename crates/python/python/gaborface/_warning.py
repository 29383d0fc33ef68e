"""Warnings that point at the user's own line."""

import sys
import warnings

from .errors import GaborfaceWarning


def warn(message: str) -> None:
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("gaborface."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, GaborfaceWarning, stacklevel=level)

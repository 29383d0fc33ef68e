"""Settings as the JSON that the native module checks."""

import json

import numpy as np


def to_json(settings: object) -> str:
    """NumPy's numbers, which parameter grids hold, count as Python's."""
    return json.dumps(settings, default=lambda value: np.asarray(value).tolist())

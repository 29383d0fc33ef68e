"""Face recognition that needs no pretrained recognition network.

From photos to names: `Gallery`, `verify`, `detect`, `train` and `benchmark`. Arrays in and out:
`local_binary_pattern`, `gabor_bank`, `normalise_lighting`, `align`, `local_dct`, `Roc` and `Cmc`.
For scikit-learn: `KernelDCV` and the rest of `gaborface.estimators`.
"""

import os as _os
from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import _core

__version__: str = _core.VERSION

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_core.note_fork)

if _TYPE_CHECKING:
    from ._api import *  # noqa: F403
    from .errors import *  # noqa: F403
    from .estimators import *  # noqa: F403
else:
    # Names load on first use: the command then starts without NumPy, and only the estimators wait
    # for scikit-learn.
    _MODULES = (".errors", "._api", ".estimators")

    def _public_names() -> list[str]:
        return [name for module in _MODULES for name in _import_module(module, __name__).__all__]

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return _public_names()
        for source in () if name.startswith("_") else _MODULES:
            module = _import_module(source, __name__)
            if name in module.__all__:
                globals()[name] = getattr(module, name)
            if name in globals():
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *_public_names()})

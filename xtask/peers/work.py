"""What every peer is: a function that takes the inputs, sets up, and returns its work."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Work:
    """`run` is timed. `digest` is not: it turns a result into the numbers that xtask gets."""

    run: Callable[[], Any]
    digest: Callable[[Any], ArrayLike] = np.asarray


def in_parallel(function: Callable[[Item], Array], items: Iterable[Item]) -> Array:
    """The results, stacked, from as many threads as xtask allows."""
    with ThreadPoolExecutor(int(os.environ["OMP_NUM_THREADS"])) as pool:
        return np.stack(list(pool.map(function, items)))

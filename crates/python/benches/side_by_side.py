"""Times the installed package beside scikit-image, OpenCV, SciPy and scikit-learn.

python side_by_side.py [lbp] [gabor] [roc] [calls] [threads]

It needs .ci/requirements.txt and an idle machine. Each side has one thread and makes a new output.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import skimage
from numpy.typing import NDArray
from scipy import fft
from sklearn.metrics import roc_curve

import gaborface as gf

sys.path.insert(0, str(Path(__file__).parents[3] / "xtask/peers"))
from gabor import Bank

Array = NDArray[Any]
Call = Callable[[], Any]

TURN = 0.01
RANDOM = np.random.default_rng(0)


def best_times(*calls: Call) -> list[float]:
    """Seconds a call. The sides take turns, for at least three rounds and half a second."""
    best, start, rounds = [math.inf] * len(calls), time.perf_counter(), 0
    while rounds < 3 or time.perf_counter() - start < 0.5:
        for side, call in enumerate(calls):
            begun, count = time.perf_counter(), 0
            while (spent := time.perf_counter() - begun) < TURN:
                call()
                count += 1
            best[side] = min(best[side], spent / max(count, 1))
        rounds += 1
    return best


def shown(seconds: float) -> str:
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    scale, unit = next(one for one in units if seconds >= one[0])
    return f"{seconds / scale:.3g} {unit}"


def row(work: str, ours: Call, peers: dict[str, Call]) -> str:
    """Our time beside the fastest of the `peers`."""
    own, *others = best_times(ours, *peers.values())
    theirs, name = min(zip(others, peers, strict=True))
    return f"| {work} | {shown(own)} | {name} | {shown(theirs)} | {theirs / own:.1f}× |"


def photo(height: int, width: int) -> Array:
    return np.asarray(gf.resize(skimage.data.camera(), (height, width)))


def lbp() -> Iterator[str]:
    cases: list[Any] = [(side, 8, 1, "uniform") for side in (32, 128, 2048)]
    cases += [(512, 8, 1, method) for method in ("default", "ror", "uniform", "nri_uniform", "var")]
    cases += [(512, 24, 3, "uniform")]
    for side, P, R, method in cases:
        ours = partial(gf.local_binary_pattern, photo(side, side), P, R, method)
        theirs = partial(skimage.feature.local_binary_pattern, *ours.args)
        assert np.isclose(ours(), theirs(), equal_nan=True).mean() >= 0.99
        yield row(f"LBP ({P}, {R}) `{method}`, {side}×{side}", ours, {"scikit-image": theirs})


def maps(image: Array, fill: Callable[[int, Array], object]) -> Array:
    output = np.empty((40, *image.shape), np.float32)
    for number, one in enumerate(output):
        fill(number, one)
    return output


def modulus_peers(image: Array) -> dict[str, Call]:
    bank, kernels = Bank(image.shape, math.tau), []
    for k in math.pi / 2 ** (1 + np.arange(5) / 2):
        for theta in np.arange(8) * math.pi / 8:
            taps = gf.GaborKernel(math.tau / k, theta, math.tau / k).taps() * (k / math.tau) ** 2
            kernels.append(np.array([taps.real, taps.imag], np.float32))

    def by_opencv(number: int, modulus: Array) -> None:
        apply = partial(cv2.filter2D, image, -1, borderType=cv2.BORDER_CONSTANT)
        cv2.magnitude(apply(kernels[number][0]), apply(kernels[number][1]), modulus)

    def by_scipy() -> Array:
        responses = bank.responses(image)
        return maps(image, lambda _, modulus: np.abs(next(responses), out=modulus))

    return {"OpenCV": partial(maps, image, by_opencv), "SciPy FFT": by_scipy}


def real_peers(image: Array, kernels: list[Array]) -> dict[str, Call]:
    reach = len(kernels[0]) // 2
    shape = [fft.next_fast_len(side + 2 * reach, real=True) for side in image.shape]
    spectra = fft.rfft2(np.array(kernels)[:, ::-1, ::-1], shape)
    kept = tuple(slice(2 * reach, 2 * reach + side) for side in image.shape)

    def by_scipy() -> Array:
        spectrum = fft.rfft2(np.pad(image, reach, "reflect"), shape)

        def fill(number: int, response: Array) -> None:
            response[:] = fft.irfft2(spectrum * spectra[number], shape, overwrite_x=True)[kept]

        return maps(image, fill)

    by_opencv = partial(maps, image, lambda at, out: cv2.filter2D(image, -1, kernels[at], out))
    return {"OpenCV": by_opencv, "SciPy FFT": by_scipy}


def gabor() -> Iterator[str]:
    waves = [(4, turn * math.pi / 8, length) for length in (4, 6, 8, 11, 16) for turn in range(8)]
    kernels = [gf.GaborKernel(*wave, 0.5, shape=(31, 31)) for wave in waves]
    taps = [cv2.getGaborKernel((31, 31), *wave, 0.5, 0, cv2.CV_32F) for wave in waves]
    for height, width in (64, 64), (128, 128), (480, 640), (1024, 1024):
        image = photo(height, width).astype(np.float32)
        for work, ours, peers in [
            ("40 Gabor moduli", partial(gf.gabor_bank, image), modulus_peers(image)),
            ("40 real 31×31", partial(gf.gabor_filter, image, kernels), real_peers(image, taps)),
        ]:
            own = ours()
            assert all(np.abs(peer() - own).max() < 1e-4 * own.max() for peer in peers.values())
            yield row(f"{work}, {width}×{height}", ours, peers)


def curve(labels: Array, scores: Array) -> tuple[Array, Array]:
    found = gf.Roc.from_labels(labels, scores)
    return found.far, found.vr


def roc() -> Iterator[str]:
    for count, share in (1000, 0.1), (10**5, 0.01), (10**7, 0.01), (6000, 0.5), (10**6, 0.5):
        labels = (RANDOM.random(count) < share).astype(int)
        scores = RANDOM.normal(size=count) + 2 * labels
        ours, theirs = partial(curve, labels, scores), partial(roc_curve, labels, scores)
        assert abs(np.trapezoid(*ours()[::-1]) - np.trapezoid(*theirs()[1::-1])) < 1e-6
        yield row(f"ROC, {count:,} scores, {share:.0%} genuine", ours, {"scikit-learn": theirs})


def calls() -> Iterator[str]:
    """The whole time of a call on almost nothing, which bounds what Python adds to Rust's."""
    tiny, scores = photo(2, 2), np.array([1, 2], np.float32)
    named: dict[str, Call] = {
        "local_binary_pattern": partial(gf.local_binary_pattern, tiny, 8, 1),
        "gabor_filter": partial(gf.gabor_filter, tiny, gf.GaborKernel(0.5, 0, 4)),
        "normalise_lighting": partial(gf.normalise_lighting, photo(13, 13)),
        "local_dct": partial(gf.local_dct, photo(8, 8)),
        "resize": partial(gf.resize, tiny, (2, 2)),
        "Roc": partial(gf.Roc, scores, scores),
    }
    for name, call in named.items():
        yield f"| `{name}`, a whole call on next to nothing | {shown(*best_times(call))} | | | |"


def repeated(pool: ThreadPoolExecutor, threads: int, count: int, call: Call) -> None:
    def share(_: int) -> None:
        for _ in range(count // threads):
            call()

    list(pool.map(share, range(threads)))


def threads() -> Iterator[str]:
    with ThreadPoolExecutor(2) as pool:
        for work, count, call in [
            ("LBP, 128×128", 2000, partial(gf.local_binary_pattern, photo(128, 128), 8, 1)),
            ("LBP, 512×512", 200, partial(gf.local_binary_pattern, photo(512, 512), 8, 1)),
            ("40 Gabor moduli, 128×128", 100, partial(gf.gabor_bank, photo(128, 128))),
            ("lighting, 512×512", 400, partial(gf.normalise_lighting, photo(512, 512))),
        ]:
            two, one = (partial(repeated, pool, threads, count, call) for threads in (2, 1))
            yield row(f"{work}, {count:,} calls in two threads", two, {"one thread": one})


def main() -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (lbp, gabor, roc, calls, threads)}
    print("| Work | Time | Peer | Its time | Ratio |\n|---|---:|---|---:|---:|")
    for name in sys.argv[1:] or parts:
        for line in parts[name]():
            print(line, flush=True)


if __name__ == "__main__":
    main()

"""Gabor banks by SciPy's FFT: single precision, spectra cached, each scale padded no further than
its kernels reach, and a modulus only where one is kept."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from scipy import fft

from work import Array, Work


class Bank:
    """Five scales of one wavelet, for images of one shape, which are zero outside."""

    def __init__(self, shape: tuple[int, ...], sigma: float, curvature: float = 0.0) -> None:
        self.spectra = [spectra(shape, sigma, curvature, scale) for scale in range(5)]

    def responses(self, image: Array) -> Iterator[Array]:
        """One filter at a time, so that its transform stays in the cache."""
        height, width = image.shape
        for scale in self.spectra:
            transformed = fft.fft2(image, scale.shape[1:])
            for spectrum in scale:
                yield fft.ifft2(transformed * spectrum, overwrite_x=True)[:height, :width]

    def sampled(self, image: Array, stride: int) -> Array:
        kept = slice(stride // 2, None, stride)
        return standardised([np.abs(one[kept, kept]).ravel() for one in self.responses(image)])

    def pooled(self, image: Array, cell: int) -> Array:
        rows, columns = (side // cell for side in image.shape)
        moduli = (np.abs(one[: rows * cell, : columns * cell]) for one in self.responses(image))
        return np.stack(
            [cv2.resize(m, (columns, rows), interpolation=cv2.INTER_AREA) for m in moduli]
        )


def spectra(shape: tuple[int, ...], sigma: float, curvature: float, scale: int) -> Array:
    wave_number = math.pi / 2 ** (1 + scale / 2)
    width = sigma / wave_number
    reach = math.ceil(round(3 * width, 6))
    offsets = np.arange(-reach, reach + 1)
    angles = np.arange(8 if curvature == 0 else 16).reshape(-1, 1, 1) * math.pi / 8
    turned = (offsets + 1j * offsets[:, None]) * np.exp(-1j * angles)
    across = turned.imag
    along = turned.real + curvature * across**2
    wave = np.exp(1j * wave_number * along) - math.exp(-(sigma**2) / 2)
    kernels = wave * np.exp(-(along**2 + across**2) / (2 * width**2)) / width**2

    rows, columns = (fft.next_fast_len(max(side + reach, len(offsets))) for side in shape)
    wrapped = np.zeros((len(kernels), rows, columns), np.complex64)
    wrapped[:, offsets[:, None], offsets] = kernels
    return np.asarray(fft.fft2(wrapped, overwrite_x=True))


def standardised(rows: list[Array] | Array) -> Array:
    centred = rows - np.mean(rows, axis=1, keepdims=True)
    return np.asarray(centred / centred.std(axis=1, keepdims=True))


def sampled(image: Array, sigma: float, stride: int) -> Work:
    bank = Bank(image.shape, sigma)
    return Work(lambda: bank.sampled(image, stride))


def dense(image: Array, sigma: float) -> Work:
    bank, maps = Bank(image.shape, sigma), np.empty((40, *image.shape), np.float32)

    def run() -> Array:
        for response, modulus in zip(bank.responses(image), maps, strict=True):
            np.abs(response, out=modulus)
        return maps

    return Work(run)


def pooled(image: Array, wavelets: list[list[float]], cell: int) -> Work:
    banks = [Bank(image.shape, *wavelet) for wavelet in wavelets]
    return Work(lambda: np.concatenate([bank.pooled(image, cell) for bank in banks]))

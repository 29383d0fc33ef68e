"""Writes the test images with Pillow, pillow-heif and cjpeg, so decoders meet others' encoders."""

import bz2
import math
import subprocess
from pathlib import Path

import pillow_heif
from PIL import Image

HERE = Path(__file__).parent
WIDTH, HEIGHT = 45, 35
ORIENTATION = 0x0112
XMP = b"<x:xmpmeta xmlns:x='adobe:ns:meta/'/>"


def picture() -> Image.Image:
    """Smooth, colourful, and unlike each of its turns and mirror images."""
    image = Image.new("RGB", (WIDTH, HEIGHT))
    for y in range(HEIGHT):
        for x in range(WIDTH):
            spot = 150 * math.exp(-((x - 12) ** 2 + (y - 9) ** 2) / 40)
            image.putpixel((x, y), (20 + 5 * x, int(10 + 4 * y + spot), 200 - 2 * x - 3 * y))
    return image


def main() -> None:
    colour = picture()
    grey = colour.convert("L")
    palette = colour.quantize(256)
    colour.save(HERE / "colour.png")
    grey.save(HERE / "grey.pgm")
    for name in ("colour.bmp", "colour.ppm"):
        colour.save(HERE / name)
    colour.save(HERE / "baseline.jpg", quality=95)
    colour.save(HERE / "progressive.jpg", quality=95, progressive=True)
    colour.save(HERE / "rgb.jpg", quality=95, keep_rgb=True)
    colour.convert("CMYK").save(HERE / "cmyk.jpg", quality=95)
    grey.save(HERE / "grey.jpg", quality=95)
    colour.save(HERE / "restarts.jpg", quality=95, restart_marker_rows=1)
    cjpeg = ["cjpeg", "-quality", "95", "-sample", "1x2", "-outfile", "440.jpg", "colour.ppm"]
    subprocess.run(cjpeg, cwd=HERE, check=True)
    colour.convert("RGBA").save(HERE / "alpha.png")
    grey.convert("I").point(lambda value: value * 257).convert("I;16").save(HERE / "16-bit.png")
    for name in ("palette.png", "palette.gif"):
        palette.save(HERE / name)
    colour.save(HERE / "lossy.webp", quality=95)
    colour.save(HERE / "lossless.webp", lossless=True)
    colour.save(HERE / "colour-lzw.tif", compression="tiff_lzw")
    colour.convert("YCbCr").save(HERE / "lossy.tif", compression="jpeg", quality=95)
    grey.convert("LA").save(HERE / "grey-alpha.tif")
    palette.save(HERE / "palette-lzw.tif", compression="tiff_lzw")
    palette.save(HERE / "palette-packbits.tif", compression="packbits")
    palette.save(HERE / "palette-bigtiff.tif", big_tiff=True)
    palette.save(HERE / "palette.tif")
    (HERE / "palette.tif.bz2").write_bytes(bz2.compress((HERE / "palette.tif").read_bytes()))

    exif = Image.Exif()
    exif[ORIENTATION] = 6
    on_its_side = colour.transpose(Image.Transpose.ROTATE_90)
    for name in ("turned.png", "turned.webp", "turned.tif"):
        on_its_side.save(HERE / name, exif=exif, lossless=True)

    pillow_heif.register_heif_opener()
    colour.save(HERE / "lossy.heic", quality=80, xmp=XMP)
    on_its_side.save(HERE / "lossy-turned.heic", quality=80, exif=exif.tobytes())
    exif[ORIENTATION] = 5
    transposed = colour.transpose(Image.Transpose.TRANSPOSE)
    transposed.save(HERE / "lossy-mirrored.heic", quality=80, exif=exif.tobytes())
    enlarged = colour.resize((4 * WIDTH, 4 * HEIGHT), Image.Resampling.NEAREST)
    enlarged.save(HERE / "enlarged-tiles.heic", quality=60, tile_size=64)
    deep = bytes(byte for byte in colour.tobytes() for _ in range(2))
    pillow_heif.from_bytes("RGB;16", colour.size, deep).save(HERE / "lossy-10-bit.heic", quality=80)


if __name__ == "__main__":
    main()

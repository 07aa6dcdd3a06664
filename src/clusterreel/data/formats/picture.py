"""PNG and JPEG files, as a table with a row for each pixel."""

import io
import struct

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from clusterreel import limits
from clusterreel.data.forms import Photo
from clusterreel.data.table import Column, Table
from clusterreel.errors import InputError

_CHANNELS = frozendict({1: ("grey",), 3: ("red", "green", "blue")})


def read(raw: bytes) -> Table:
    """The picture as a viewer shows it. A wholly transparent pixel is a row of gaps."""
    kind, opener = ("PNG", PngImageFile) if raw.startswith(b"\x89") else ("JPEG", JpegImageFile)
    try:
        image = opener(io.BytesIO(raw))  # reads only the header, and has no limit of its own
        _check_size(*image.size)
        ImageOps.exif_transpose(image, in_place=True)
        pixels, hidden = _decoded(image)
    except InputError:
        raise
    except OSError, SyntaxError, ValueError, EOFError, struct.error:
        raise InputError(f"The {kind} file is damaged or cut short. Save it again.") from None
    if all(np.array_equal(pixels[:, 0], channel) for channel in pixels.T[1:]):
        pixels = pixels[:, :1]
    if hidden is not None and hidden.any():
        if hidden.all():
            raise InputError("Every pixel of the picture is transparent.")
        pixels = np.where(hidden[:, None], np.float32("nan"), pixels)
    names = _CHANNELS[pixels.shape[1]]
    columns = [Column(name, cells, cells) for name, cells in zip(names, pixels.T, strict=True)]
    return Table(columns, matrix=pixels, photo=Photo(*image.size))


def _check_size(width: int, height: int) -> None:
    if width * height > limits.MAX_POINTS:
        raise InputError(
            f"The picture has {width:,} by {height:,} pixels; the limit is "
            f"{limits.MAX_POINTS:,} in all. Save a smaller copy."
        )


def _decoded(image: Image.Image) -> tuple[NDArray[np.generic], NDArray[np.bool_] | None]:
    """A row of 8-bit channels for each pixel, and which pixels are transparent."""
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip and not scale
        grey = np.asarray(image).ravel()
        key = image.info.get("transparency")
        return (grey >> 8).astype(np.uint8)[:, None], None if key is None else grey == key
    if not image.has_transparency_data:
        return np.asarray(image.convert("RGB")).reshape(-1, 3), None
    rgba = np.asarray(image.convert("RGBA")).reshape(-1, 4)
    return rgba[:, :3], rgba[:, 3] == 0

"""Pixels that a notebook shows as a picture, and that are an ordinary array in every other way."""

from base64 import b64encode
from typing import Any, Self

import numpy as np

from clusterreel.arrays import Bytes
lazy from clusterreel.render.encode.png import png_bytes


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """A slice of one prints as numbers, and arithmetic on one gives a plain array."""

    _density: float | None = None  # its pixels to one of the screen's

    @classmethod
    def of(cls, pixels: Bytes, density: float) -> Self:
        picture = pixels.view(cls)
        picture._density = density
        return picture

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if return_scalar else plain

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]] | None:
        if self._density is None:
            return None
        height, width, _colors = self.shape
        png = b64encode(png_bytes(np.asarray(self))).decode()
        shown = {"image/png": png, "text/plain": f"<RGB array of {width} by {height} pixels>"}
        return shown, {"image/png": {"width": round(width / self._density)}}

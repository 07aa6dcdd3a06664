"""Every frame in a folder, or one figure."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clusterreel.output.formats.base import FigureFormat
lazy from clusterreel.render.encode.png import png_bytes
lazy from clusterreel.render.encode.reel import frame_name
lazy from clusterreel.render.figures.page import Page


class Png(FigureFormat):
    name, rank, about = "png", 30, "Every frame, without loss"
    suffixes, draws_every_frame = (".png",), True

    def names(self) -> Iterable[str]:
        return (f"frames/{frame_name(i)}" for i in range(self.film.frames))

    def video_targets(self, folder: Path) -> dict[str, Any]:
        return {"frames": folder / "frames"}

    @staticmethod
    def encode(page: Page) -> bytes:
        return png_bytes(page.pixels(), page.dpi)

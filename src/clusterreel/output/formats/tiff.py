"""One figure as a TIFF, which some journals ask for."""

from io import BytesIO

lazy from PIL import Image

from clusterreel.output.formats.base import FigureFormat
lazy from clusterreel.render.figures.page import Page


class Tiff(FigureFormat):
    name, rank, about = "tiff", 55, "One figure"
    suffixes, in_folder = (".tiff", ".tif"), False

    @staticmethod
    def encode(page: Page) -> bytes:
        image, file = Image.fromarray(page.pixels()), BytesIO()
        image.save(file, "tiff", compression="tiff_lzw", dpi=(page.dpi, page.dpi))
        return file.getvalue()

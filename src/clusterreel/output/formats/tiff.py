"""One figure as a TIFF, which some journals ask for."""

from tempfile import TemporaryFile

lazy from PIL import Image

from clusterreel.output.formats.base import FigureFormat
lazy from clusterreel.render.figures.page import Page


class Tiff(FigureFormat):
    name, rank, about = "tiff", 55, "One figure"
    suffixes, in_folder = (".tiff", ".tif"), False

    @staticmethod
    def encode(page: Page) -> bytes:
        image = Image.fromarray(page.pixels())
        # libtiff seeks past a byte of padding, which is sure to be zero only in a real file.
        with TemporaryFile() as file:
            image.save(file, "tiff", compression="tiff_lzw", dpi=(page.dpi, page.dpi))
            file.seek(0)
            return file.read()

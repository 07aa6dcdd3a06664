"""Figures as SVG."""

from clusterreel.output.formats.base import FigureFormat
lazy from clusterreel.render.figures.page import Page
lazy from clusterreel.render.figures.svg import svg_bytes


class Svg(FigureFormat):
    name, rank, about = "svg", 40, "A figure for each chapter"
    suffixes, every_figure = (".svg",), True

    @staticmethod
    def encode(page: Page) -> bytes:
        return svg_bytes(page)

"""Figures as SVG."""

from clusterreel.output.formats.base import FigureFormat
lazy from clusterreel.render.figures.page import Page
lazy from clusterreel.render.figures.svg import svg_bytes
lazy from clusterreel.render.film.film import Film


class Svg(FigureFormat):
    name, rank, about = "svg", 40, "A figure for each chapter"
    suffixes, every_figure = (".svg",), True

    @staticmethod
    def encode(page: Page, film: Film) -> bytes:
        return svg_bytes(page, film.title)

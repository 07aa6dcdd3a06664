"""Figures as PDF, and the handout."""

from pathlib import Path

from clusterreel.output.formats.base import FigureFormat
lazy from clusterreel.render.figures.handout import write_handout
lazy from clusterreel.render.figures.page import Page
lazy from clusterreel.render.figures.pdf import pdf_bytes


class Pdf(FigureFormat):
    name, rank, about = "pdf", 50, "A figure for each chapter, and a handout"
    suffixes, every_figure = (".pdf",), True

    def names(self) -> list[str]:
        return ["handout.pdf"]

    def write_stills(self, folder: Path) -> None:
        write_handout(self.film, folder / "handout.pdf")

    @staticmethod
    def encode(page: Page) -> bytes:
        return pdf_bytes([page], page.title, page.language)

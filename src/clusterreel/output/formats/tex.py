"""Tables, numbers and the methods paragraph for a LaTeX paper, with each table as CSV too."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from clusterreel.output.formats.base import Format
lazy from clusterreel.output.tables import write_table
lazy from clusterreel.render.paper.files import latex_files
lazy from clusterreel.render.paper.tables import Sheet, sheets_of

_ALWAYS = ("numbers.tex", "methods.tex", "references.bib")


class Tex(Format):
    name, rank, about = "tex", 57, "Tables, numbers and methods for a LaTeX paper"

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        return sheets_of(self.film.run, self.film.style.words)

    def names(self) -> list[str]:
        tables = (f"tables/{name}.{kind}" for name in self._sheets for kind in ("tex", "csv"))
        return [*_ALWAYS, *tables]

    def among(self, files: Collection[str]) -> list[str]:
        return [file for file in files if file in _ALWAYS or file.startswith("tables/")]

    def write_stills(self, folder: Path) -> None:
        for name, text in latex_files(self.film.run, self._sheets, self.film.style.words).items():
            (folder / name).write_bytes(text.encode())
        for name, sheet in self._sheets.items():
            write_table(sheet.keys, sheet.rows, folder / "tables" / f"{name}.csv")

"""The static report: beside the lesson's other files, or alone with the video inside."""

from pathlib import Path

from clusterreel.output.formats.base import Format
lazy from clusterreel.render.report.page import single_page, write_report


class Html(Format):
    name, rank, about = "html", 60, "The report"
    suffixes, embeds = (".html",), ("mp4",)

    def names(self) -> list[str]:
        return ["report.html", "poster.png"]

    def write_stills(self, folder: Path) -> None:
        others = sorted(self.contents.files(folder) - {*self.names()})
        write_report(self.film, folder, command=self.contents.command(), files=others)

    def write_alone(self, path: Path) -> None:
        self.contents.write_video(mp4=(video := path.with_name("video.mp4")))
        page = single_page(self.film, self.contents.command(), video.read_bytes())
        path.write_bytes(page.encode())

"""The static report of a lesson, and the gallery of several. Neither knows an algorithm by name."""

from clusterreel.render.report.gallery import gallery_html
from clusterreel.render.report.page import write_report

__all__ = ["gallery_html", "write_report"]

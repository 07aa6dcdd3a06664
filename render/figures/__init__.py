"""Figures for the page, the handout and the PDF of steps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clusterreel.render.figures.figure import figure_array as figure_array
    from clusterreel.render.figures.figure import figure_bytes as figure_bytes
    from clusterreel.render.figures.figure import write_figures as write_figures
    from clusterreel.render.figures.handout import write_handout as write_handout
    from clusterreel.render.figures.settings import FigureSettings as FigureSettings
    from clusterreel.render.figures.slides import write_steps_pdf as write_steps_pdf

# Names load on first use, so that `figure --help` reads the settings without loading the painter.
_HOMES = {
    "FigureSettings": "settings",
    "figure_array": "figure",
    "figure_bytes": "figure",
    "write_figures": "figure",
    "write_handout": "handout",
    "write_steps_pdf": "slides",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

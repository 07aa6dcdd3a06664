"""Figures for the page, the handout and the PDF of steps."""

# Names load on first use, so that `figure --help` reads the settings without loading the painter.
lazy from clusterreel.render.figures.figure import figure_array, figure_bytes, write_figures
lazy from clusterreel.render.figures.handout import write_handout
lazy from clusterreel.render.figures.settings import FigureSettings
lazy from clusterreel.render.figures.slides import write_steps_pdf

__all__ = [
    "FigureSettings",
    "figure_array",
    "figure_bytes",
    "write_figures",
    "write_handout",
    "write_steps_pdf",
]

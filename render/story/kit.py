"""All that a lesson needs to tell a story. It draws with `render/draw` and `render/parts`."""

from clusterreel.algorithms.core.run import Run
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.parts.case import MOST_MEASURES, Case, Measure
from clusterreel.render.parts.chart import Chart, Reading
from clusterreel.render.parts.motion import linear
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.view import View
from clusterreel.render.parts.worksheet import MOST_ROWS, Entry, Worksheet
from clusterreel.render.story.caption import Lit
from clusterreel.render.story.narrator import Narrator
from clusterreel.render.story.nearest import Assignment
from clusterreel.render.story.scatter import BaseAnalysis, Names, ScatterStage
from clusterreel.render.story.script import Priority
from clusterreel.render.story.section import Section
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.story import Picture, Stage, Story

__all__ = [
    "MOST_MEASURES",
    "MOST_ROWS",
    "Assignment",
    "BaseAnalysis",
    "BaseShot",
    "Case",
    "Chart",
    "Entry",
    "FilmSettings",
    "Lit",
    "Measure",
    "Names",
    "Narrator",
    "Picture",
    "Plot",
    "Priority",
    "Reading",
    "Rect",
    "Run",
    "ScatterStage",
    "Section",
    "Stage",
    "Story",
    "Style",
    "View",
    "Worksheet",
    "linear",
]

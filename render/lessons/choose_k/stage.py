"""The points, and beside them in turn the cost, the silhouettes, noise and the gap."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.choose_k import NOISE
from clusterreel.render.draw.marks import Dots, Group, Mark, Rects
from clusterreel.render.lessons.choose_k.analysis import Analysis
from clusterreel.render.lessons.choose_k.curves import Curves
from clusterreel.render.lessons.choose_k.points import MOST_SPOKES, Points
from clusterreel.render.lessons.choose_k.shot import (
    BLADES,
    COST,
    CURVES,
    GAPS,
    POINTS,
    SCORES,
    Shot,
)
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.story.kit import Chart, Rect, Style
from clusterreel.render.story.replay import Play, Replay, amount
from clusterreel.render.story.tiles import GAP, Heading, TiledStage

_LEAD = 0.56  # of the stage, for the points
_UNNAMED = 24
_TALL = 600  # a lower stage has no room for three charts one above another


class ChooseKStage(TiledStage[Shot]):
    def __init__(self, study: Study, analysis: Analysis) -> None:
        self.analysis, self.view, self._points = analysis, analysis.view, Points(study, analysis)
        self._plain_cost = replace(analysis.charts[COST], marked=None)
        if analysis.gap:
            view, noise = analysis.view, study[NOISE]
            self._noise = Replay[Play](noise, replace(view, xy=view.project(noise.data.points)))
            self._curves = Curves(analysis.gap)

    def cells(self, tiles: tuple[Hashable, ...], rect: Rect) -> list[Rect]:
        if len(tiles) == 1:
            return [rect]
        is_wide, share = rect.width >= 1.25 * rect.height, 0.5 if NOISE in tiles else _LEAD
        if len(tiles) > 2 and (rect.height < _TALL or not is_wide):
            lead, rest = rect.split_y(0.5 * rect.height, GAP / 2)
            return [lead, *rest.grid(len(tiles) - 1, 1, GAP / 2)]
        if not is_wide:
            return rect.grid(1, 2, GAP / 2)
        lead, rest = rect.split_x(share * (rect.width - GAP), GAP)
        return [lead, *rest.grid(1, len(tiles) - 1, GAP / 4)]

    def heading(self, tile: str, shot: Shot, style: Style) -> Heading:
        words, analysis = style.words, self.analysis
        k, fading = shot.k if shot.turned >= 0.5 else shot.was, abs(2 * shot.turned - 1)
        if tile == POINTS:
            title = words("film.k", k=k) if k else words("choose_k.tile.points")
            some = words("choose_k.tile.sample", count=MOST_SPOKES)
            return Heading(title, some * (len(analysis.view.xy) > MOST_SPOKES), shot.spokes)
        title, status = words(f"choose_k.tile.{tile}"), ""
        if _is_summary(tile, shot):
            chart = analysis.charts[tile]
            picked = "" if chart.marked is None else words("film.k", k=int(chart.x[chart.marked]))
            return Heading(title, picked or words("choose_k.tile.no_pick"))
        if tile == COST and k and shot.costs >= 0:
            status = amount(analysis.costs[k], words)
        elif tile == SCORES and k in analysis.scores and shot.scores >= 0:
            status = words.score(analysis.scores[k])
        elif tile == CURVES:
            status, fading = words("choose_k.tile.log"), 1
        return Heading(title, status, fading)

    def tile(self, tile: str, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if tile == POINTS:
            return self._points.draw(shot, rect, style)
        if tile == NOISE:
            play = shot.part(
                lambda s: Play(progress=s.noise, seeded=during(s.noise, 0, 0.1)), False
            )
            return self._noise.draw(play, rect, style)
        ground = Rects([rect], style.theme.panel, radius=CORNER)
        inside = rect.inset(26, 20) if rect.height > 300 and not style.page else rect.inset(8, 2)
        return [ground, *self._chart(tile, shot, inside, style)]

    def _chart(self, tile: str, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if tile == CURVES:
            return self._curves.marks(shot, rect, style)
        if tile == BLADES:
            k = shot.k if shot.turned >= 0.5 else shot.was
            blades = self.analysis.levels[k].blades if k else None
            marks = blades.draw(rect, style, shot.grown).marks if blades else []
            return [Group(marks, abs(2 * shot.turned - 1))]
        chart = self.analysis.charts[tile]
        if _is_summary(tile, shot):
            return self._summary(tile, rect, style)
        upto = shot.costs if tile == COST else shot.scores
        if upto == len(chart.x) - 1 and shot.k != chart.x[-1]:
            style = self._tipless(style)  # the picture has left the end of the line
        if tile == COST:
            plain = self._plain_cost.marks(rect, style, upto)
            return [*plain, Group(_ring(chart, rect, style), shot.bend)]
        return chart.marks(rect, style, upto)

    @remembered
    def _tipless(self, style: Style) -> Style:
        return replace(style, page=True)

    @remembered
    def _summary(self, tile: str, rect: Rect, style: Style) -> list[Mark]:
        """The whole chart, with no tip. Its axis goes unnamed: the heading has the k."""
        chart = replace(self.analysis.charts[tile], x_label="")
        return chart.marks(rect.trim(bottom=-_UNNAMED), self._tipless(style))


def _is_summary(tile: str, shot: Shot) -> bool:
    return shot.summary and tile in shot.tiles and tile in (COST, SCORES, GAPS)


def _ring(chart: Chart, rect: Rect, style: Style) -> list[Mark]:
    if chart.marked is None:
        return []
    area, at = chart.area(rect, style), [chart.marked]
    x = area.x + area.width * chart.x_scale.share(chart.x[at])
    y = area.bottom - area.height * chart.y_scale.share(chart.y[at])
    return [Dots(np.column_stack([x, y]), 17, style.theme.ink, ring=3)]

"""The backtrack: pointers hop through the start table, and each hop gives a cluster."""

import math

from clusterreel.render.draw.color import fade, ink_on
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.ckmeans.answer import Answer
from clusterreel.render.lessons.ckmeans.grid import START, Grid
from clusterreel.render.lessons.ckmeans.header import Stretch
from clusterreel.render.lessons.ckmeans.number_line import Band
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.lessons.ckmeans.sums import formula
from clusterreel.render.look.style import BODY, SMALLEST
from clusterreel.render.parts.motion import during, lerp, smooth

LANDING = 0.45  # the share of a hop that the pointers take; then the cluster parts from the rest


def opened(shot: Shot) -> float:
    """The clusters found so far."""
    whole, part = divmod(shot.hops, 1)
    return whole + smooth(during(part, LANDING, 1))


class Backtrack:
    def __init__(self, grid: Grid, answer: Answer) -> None:
        self.grid, self.answer, self.hops, self.style = grid, answer, grid.tables.hops, grid.style

    def stretches(self, shot: Shot) -> list[Stretch]:
        found, stretches = opened(shot), []
        for index, hop in enumerate(self.hops[: math.ceil(found)]):
            cluster, color = self.answer.clusters[hop.row - 1], self.style.color(hop.row - 1)
            band = Band(cluster.lower, cluster.upper, color, min(found - index, 1), cluster.mean)
            stretches.append(Stretch(min(hop.cut + 1, hop.column), hop.column, band))
        return stretches

    def marks(self, shot: Shot) -> list[Mark]:
        if not shot.pointers:
            return []
        found = opened(shot)
        clusters = [
            Group(self._cluster(hop.row, stretch, found), stretch.band.alpha)
            for hop, stretch in zip(self.hops, self.stretches(shot), strict=False)
        ]
        index = max(math.ceil(shot.hops) - 1, 0)
        t = smooth(during(shot.hops - index, 0, LANDING))
        return [*clusters, Group(self._pointers(index, t, found), shot.pointers)]

    def _cluster(self, row: int, stretch: Stretch, found: float) -> list[Mark]:
        """Its name under its columns, and its reach along its row of the start table."""
        grid, style, color = self.grid, self.style, stretch.band.color
        bar = grid.over(grid.search, stretch.first, stretch.last, found)
        bar = bar.inset(0, max(bar.height - 32, 0) / 2)
        name = Text(style.name(row - 1), bar.cx, bar.cy, SMALLEST, ink_on(color), "middle", BOLD)
        reach = grid.over(grid.cell(START, row, 1), stretch.first, stretch.last, found)
        marks: list[Mark] = [
            Rects([bar], color, radius=7),
            Rects([reach], fade(color, 0.2), radius=6),
            Rects([reach], color, radius=6, ring=2),
        ]
        return [*marks, name] if style.typeface.bounds(name).width < bar.width - 4 else marks

    def _pointers(self, index: int, t: float, found: float) -> list[Mark]:
        grid, theme, words = self.grid, self.style.theme, self.style.words
        last, hop = self.hops[max(index - 1, 0)], self.hops[index]
        # Along the row to just before the start, then up: the way that the rule reads.
        column = lerp(float(last.column), hop.column, during(t, 0, 0.7))
        row = lerp(float(last.row), hop.row, during(t, 0.55, 1))
        ring, area = grid.ring(START, row, column, found), grid.areas[START]
        left, x, y = grid.span(1, 1, found)[0], ring.cx, ring.cy
        across = grid.cell(START, row, 1)._replace(x=left, width=max(ring.x - left, 0))
        down = ring._replace(y=area.y, height=area.height)
        foot = area.bottom
        marks: list[Mark] = [
            Rects([across, down], fade(theme.accent, 0.13), radius=4),
            Path([(left - 15, y - 9), (left - 3, y), (left - 15, y + 9)], fill=theme.accent),
            Path([(x - 9, foot + 11), (x, foot + 1), (x + 9, foot + 11)], fill=theme.accent),
            Rects([ring], theme.accent, radius=6, ring=3.5),
        ]
        shown = hop if t > 0.5 else last
        cell = (words("ckmeans.start_of", count=shown.row, end=shown.end), theme.accent)
        read = [cell, (" " + words.number(shown.start), theme.ink)]
        extent = self.answer.extent(self.answer.clusters[shown.row - 1], words)
        cluster = words("ckmeans.gives", name=self.style.name(shown.row - 1), range=extent)
        forms = [[*read, ("   " + cluster, self.style.ink(shown.row - 1))], read]
        rule = formula(forms, grid.formula_line, BODY + 1, self.style)
        return [*marks, Group(rule, abs(2 * t - 1) if index else 1)]

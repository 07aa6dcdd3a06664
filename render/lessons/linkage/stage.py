"""A tile for each linkage: what it measures, or the tree that it grows; and a chain as it forms."""

import math

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Text
from clusterreel.render.lessons.hierarchical.by_hand import LinkCase
from clusterreel.render.lessons.hierarchical.layout import with_tree
from clusterreel.render.lessons.hierarchical.links import Link, bubble
from clusterreel.render.lessons.hierarchical.shot import Shot as TreeShot
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage
from clusterreel.render.lessons.linkage.analysis import Analysis
from clusterreel.render.lessons.linkage.chaining import Chaining, Traced
from clusterreel.render.lessons.linkage.shot import CHAIN, DATA, Shot, Tile
from clusterreel.render.look.style import HUGE, SMALLEST
from clusterreel.render.parts import camera
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.outlines import reaches
from clusterreel.render.parts.plot import plot_in
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Plot, Rect, Style
from clusterreel.render.story.tiles import Heading, TiledStage

_NUMBER_ROOM = 270
_LEAST_TREE = 110
_MOST_SIZES = 5


class LinkageStage(TiledStage[Shot]):
    shape, roomy = 2.2, (math.inf, math.inf)  # no tile has axes of its own

    def __init__(self, study: Study, analysis: Analysis) -> None:
        self.analysis, self.view, self.k = analysis, analysis.view, study.result.k
        self._runs = {
            name: HierarchicalStage(study[name], analysis.trees[name]) for name in study.names
        }
        self._chaining = Chaining(study["single"], analysis.trees["single"], analysis.chain)

    def counterparts(self, tile: Tile) -> tuple[int, ...] | None:
        return self.analysis.counterparts[tile.linkage] if tile.shows in ("tree", "chain") else None

    def heading(self, tile: Tile, shot: Shot, style: Style) -> Heading:
        words, sizes = style.words, sorted(self._runs[tile.linkage].sizes.tolist(), reverse=True)
        if tile == DATA:
            return Heading(words("linkage.tile.data"))
        title = words(f"hierarchical.named.{tile.linkage}")
        if tile.shows == "way":
            # A way is named once it has been seen.
            is_seen = shot.measured > list(self._runs).index(tile.linkage)
            return Heading(title * is_seen)
        listed = " + ".join(map(words.number, sizes)) * (1 < len(sizes) <= _MOST_SIZES)
        return Heading(title, listed, shot.strays if tile == CHAIN else shot.cut)

    def tile(self, tile: Tile, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        pair = self.analysis.pair
        if tile == DATA:
            plot = plot_in(self.analysis.view, rect, style)
            lit = _groups(pair, plot, shot.paired) if pair else []
            return [plot.backdrop, plot.appearing(shot.appear), *lit]
        if tile.shows == "way":
            assert pair
            drawn = during(shot.measured, at := list(self._runs).index(tile.linkage), at + 1)
            return self._way(pair, tile.linkage, shot.closer, drawn, rect, style)
        stage, (points, card) = (
            self._runs[tile.linkage],
            with_tree(rect, 0.66 if tile == CHAIN else 0.55),
        )
        own = shot.part(self._replayed if tile == CHAIN else lambda s: self._grown(stage, s), False)
        if min(card[2:]) < _LEAST_TREE:
            points = rect
        marks = (self._chaining if tile == CHAIN else stage).draw(own, points, style)
        return marks if points == rect else [*marks, *stage.card.marks(own, card, style)]

    def _grown(self, stage: HierarchicalStage, shot: Shot) -> TreeShot:
        grown, cut = shot.grown * (len(stage.scenes) - 1), stage.scenes.index(stage.tree.n - self.k)
        scene = lerp(grown, cut, shot.lowered)
        return TreeShot(scene=scene, grown=grown, knife=shot.knife, cut=shot.cut)

    def _replayed(self, shot: Shot) -> TreeShot:
        """The last merges only grow the tree, since the cut undoes them."""
        last = len(self._runs["single"].scenes) - 1
        grown, cut = (
            lerp(shot.chained, last, during(shot.strays, 0, 0.6)),
            during(shot.strays, 0.6, 1),
        )
        return Traced(scene=shot.chained, grown=grown, knife=cut, cut=cut, traced=shot.chain)

    @remembered
    def _way(
        self, pair: Link, linkage: str, closer: float, drawn: float, rect: Rect, style: Style
    ) -> list[Mark]:
        theme, words, whole = style.theme, style.words, plot_in(self.analysis.view, rect, style)
        is_beside = rect.width >= 2.4 * _NUMBER_ROOM
        area = rect.trim(right=_NUMBER_ROOM) if is_beside else rect.trim(bottom=44)
        plot = camera.closer(
            whole, np.vstack(pair.xy), area.inset(-0.1 * min(area[2:])), closer, LinkCase.closest
        )
        others = Group([plot.dots(theme.neutral)], 1 - closer)
        lines = plot.clipped(pair.marks(linkage, plot, during(drawn, 0, 0.7), theme.accent))
        number = words.number(pair.distance(linkage))
        what = words(
            f"linkage.tile.{linkage}",
            count=len(pair.lengths),
            gap=pair.gap,
            weight=words.fixed(pair.weight, 2),
        )
        if is_beside:
            x, room = area.right + 10, _NUMBER_ROOM - 24
            texts = [
                fitted(Text(number, x, rect.cy - 20, HUGE, theme.accent, weight=BOLD), room, style),
                fitted(Text(what, x, rect.cy + 28, SMALLEST, theme.muted), room, style),
            ]
        else:
            text = Text(
                f"{what}: {number}", rect.cx, rect.bottom - 24, SMALLEST, theme.accent, "middle"
            )
            texts = [fitted(text, rect.width - 12, style)]
        label = Group(texts, during(drawn, 0.6, 1))
        return [whole.backdrop, others, *_groups(pair, plot, 1), lines, label]


def _groups(pair: Link, plot: Plot, alpha: float) -> list[Mark]:
    marks: list[Mark] = []
    for cluster, rows in enumerate((pair.one, pair.other)):
        xy, color, radius = plot.xy[rows], plot.style.color(cluster), max(plot.radius, 4)
        marks += [
            bubble(reaches(xy, np.zeros(1, int)) + radius + 8, color),
            Dots(xy, radius, color),
        ]
    return [camera.veil(plot, 0.6 * alpha), plot.clipped(marks, alpha)]

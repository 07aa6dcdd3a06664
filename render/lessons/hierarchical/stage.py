"""The merging clusters, beside the dendrogram that records them and any table of distances."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Group, Mark, Path, Segments
from clusterreel.render.lessons.hierarchical.analysis import Analysis
from clusterreel.render.lessons.hierarchical.by_hand import LinkCase, over_the_veil, row_tag, tagged
from clusterreel.render.lessons.hierarchical.layout import Rooms, rooms
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.lessons.hierarchical.tree_card import TreeCard
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.outlines import hulls, reaches, ringed
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style

_MOST_BUBBLES = 70


class HierarchicalStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self.tree, self.scenes, self.linkage = analysis.tree, analysis.scenes, run.result.linkage
        self.card = TreeCard(analysis, run.result.k)

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        where, beside = self._rooms(shot, rect, style), list[Mark]()
        if where.tree:
            beside += self.card.marks(shot, where.tree, style)
        if where.table and self.analysis.table:
            beside += self.analysis.table.marks(shot, where.table, style)
        points = super().draw(shot, rect, style) if where.seen else []
        return [Group(points, where.seen), Group(beside, clip=rect)]

    def room(self, shot: Shot, rect: Rect, style: Style) -> Rect:
        return self._rooms(shot, rect, style).points

    def last_plot(self, shot: Shot, rect: Rect, style: Style) -> Plot:
        return self.plot(shot, self.room(shot, rect, style), style)

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        before, after, t = between(shot.scene, len(self.scenes))
        color, pick = self._recolor(before, after, plot.style).at(t)
        if shot.cut:
            color, pick = self._final(before, plot.style).at(shot.cut)
        # A close-up outlines its own groups, and outlining all as the camera moves is slow.
        bubbles = self._bubbles(before, after, t, plot) if shot.closer < 0.2 else []
        marks = [plot.clipped(bubbles, during(shot.closer, 0.2, 0)), plot.dots(color, pick)]
        if shot.alone:
            marks.append(plot.clipped([ringed(plot.xy, plot, 6, 1.5, 0.8, 0.6)], shot.alone))
        if shot.mark and not shot.case:
            marks.append(plot.clipped(self._marked_pair(shot, plot), shot.mark))
        if self.analysis.table and not plot.style.page and shot.cut < 0.5:
            alpha = during(shot.written, 0, 0.2) * during(shot.closer, 0.2, 0) * (1 - 2 * shot.cut)
            marks.append(Group(self._tags(plot), alpha))
        return marks

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        if isinstance(shot.case, LinkCase) and shot.closer and not plot.style.compact:
            return over_the_veil(shot.case, shot, plot)
        return []

    def names(self, shot: Shot, plot: Plot) -> Names | None:
        xy = plot.to_screen(self.analysis.centers)
        return Names(xy, range(len(xy)), shot.cut) if shot.cut else None

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        before, after, t = between(shot.scene, len(self.scenes))
        merges, chart = lerp(float(self.scenes[before]), self.scenes[after], t), self.analysis.chart
        label, value = "", "–"
        if now := int(merges + 0.5):
            label = style.words("hierarchical.reading", count=self.tree.n - now)
            value = style.words.number(chart.y[now - 1])
        return Reading(chart, merges - 1, value, label, rest=0.35 * shot.knife)

    def _rooms(self, shot: Shot, rect: Rect, style: Style) -> Rooms:
        table = self.analysis.table.width(style) if self.analysis.table else 0
        return rooms(shot, rect, style, self.analysis.view, table, self.card.width_for_names(style))

    @remembered
    def _tags(self, plot: Plot) -> list[Mark]:
        tags = {row: row_tag(row, plot.style) for row in range(self.tree.n)}
        return tagged(tags, plot.moved(radius=plot.radius + 6), [])

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        standing = (self.tree.clusters(self.scenes[i]) for i in (before, after))
        old, new = (self.tree.spread(nodes, self.analysis.wears[nodes]) for nodes in standing)
        return Recolor(old, new, style)

    @remembered
    def _final(self, scene: int, style: Style) -> Recolor:
        nodes, analysis = self.tree.clusters(self.scenes[scene]), self.analysis
        old, new = (self.tree.spread(nodes, w[nodes]) for w in (analysis.wears, analysis.cut_wears))
        return Recolor(old, new, style)

    @remembered
    def _outlined(self, scene: int, plot: Plot) -> tuple[Ints, Floats, Floats]:
        """A scene's clusters, their reach, and whether each has a bubble."""
        nodes = self.tree.clusters(self.scenes[scene])
        reach = reaches(plot.xy[self.tree.order], self.tree.first[nodes]) + plot.radius + 6
        groups = self.tree.size[nodes] > 1
        return nodes, reach, groups * float(groups.sum() <= _MOST_BUBBLES)

    def _bubbles(self, before: int, after: int, t: float, plot: Plot) -> list[Mark]:
        """The largest part of each merged cluster swells to hold it all, and the others fade."""
        old, reach, shown = self._outlined(before, plot)
        new, new_reach, new_shown = self._outlined(after, plot)
        into = np.searchsorted(self.tree.first[new], self.tree.first[old], "right") - 1
        by_size = np.lexsort((-self.tree.size[old], into))
        is_heir = np.zeros(len(old), bool)
        is_heir[by_size[np.diff(into[by_size], prepend=-1) > 0]] = True
        alpha = lerp(shown, new_shown[into] * is_heir, t)
        seen = np.flatnonzero(alpha)
        corners = hulls(lerp(reach[seen], new_reach[into[seen]], t * is_heir[seen, None]))
        style, wears = plot.style, self.analysis.wears
        was, becomes = (style.table[style.pick(wears[c[seen]])] for c in (old, new[into]))
        colors = lerp(was, becomes, t)
        colors[:, 3] = 0.75 * alpha[seen]
        marks: list[Mark] = [
            Path(outline, fill=(red, green, blue, 0.15 * strength))
            for outline, (red, green, blue, strength) in zip(corners, colors.tolist(), strict=True)
        ]
        start, end = corners.reshape(-1, 2), np.roll(corners, 1, axis=1).reshape(-1, 2)
        return [*marks, Segments(start, end, 1.5, np.repeat(colors, corners.shape[1], axis=0))]

    def _marked_pair(self, shot: Shot, plot: Plot) -> list[Mark]:
        """A ring round the two that merge, and what the linkage measures between them."""
        accent, members = plot.style.theme.accent, self.tree.points(self.tree.n + shot.marked - 1)
        reach = reaches(plot.xy[members], np.zeros(1, int)) + plot.radius + 12
        ring = Path(hulls(reach + 70 * (1 - shot.mark))[0], accent, 3, closed=True)
        link = self.analysis.links.get(shot.marked)
        return [ring, *(link.marks(self.linkage, plot, shot.mark, accent) if link else [])]

"""The merging clusters, beside the dendrogram that records them."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Rects, Segments
from clusterreel.render.lessons.hierarchical.analysis import Analysis
from clusterreel.render.lessons.hierarchical.dendrogram import Dendrogram
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.outlines import hulls, reaches
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style

_MOST_BUBBLES = 70
_BOLD_MERGES = 30  # the top of the tree stays bold, however fine its twigs
_NARROW = 420
_NAME_ROOM = 60


class HierarchicalStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self.tree, self.scenes = analysis.tree, analysis.scenes

    def plot(self, shot: Shot, rect: Rect, style: Style) -> Plot:
        return self._layout(rect, style, _points_only(shot, style))[0]

    def backdrop(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        card = self._layout(rect, plot.style, _points_only(shot, plot.style))[1]
        tree = self._dendrogram(shot, card, plot.style) if card else []
        return super().backdrop(shot, plot, rect) + tree

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        before, after, t = between(shot.scene, len(self.scenes))
        color, pick = self._recolor(before, after, plot.style).at(t)
        marks = [plot.clipped(self._bubbles(before, after, t, plot)), plot.dots(color, pick)]
        if shot.mark:
            marks.append(plot.clipped(self._marked_pair(shot, color, pick, plot), shot.mark))
        return marks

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

    @remembered
    def _layout(self, rect: Rect, style: Style, points_only: bool) -> tuple[Plot, Rect | None]:
        """The dendrogram goes beside the points, or below if that gives either much more room."""
        view = self.analysis.view
        if points_only:
            return Plot(view, rect, style), None
        left, right = rect.split_x(0.6 * rect.width, 16)
        upper, lower = rect.split_y(0.58 * rect.height, 16)
        beside, above = Plot(view, left, style), Plot(view, upper, style)
        gain = 0.8 if right.width < _NARROW else 1.3 if above.equal else np.inf
        is_better = np.prod(above.scale) / np.prod(beside.scale) > gain**2
        return (above, lower) if is_better and rect.height >= 560 else (beside, right)

    def _dendrogram(self, shot: Shot, card: Rect, style: Style) -> list[Mark]:
        before, after, t = between(shot.grown, len(self.scenes))
        done, next_done = self.scenes[before], self.scenes[after]
        inside = card.inset(2 if style.page else 20, 14)
        dendrogram = Dendrogram(self.tree, inside, style, (done, next_done), t)
        color, pick = self._branch_colors(style).at(shot.cut)
        marks = [Rects([card], style.theme.panel, radius=CORNER), *dendrogram.axes()]
        marks.append(Group([dendrogram.leaves(color, pick)], shot.appear))
        bold = max(self.tree.n - 1 - _BOLD_MERGES, 0)
        for first, last, grown in ((0, done, 1), (done, next_done, t)):
            middle = min(max(bold, first), last)
            for merges, width in (((first, middle), dendrogram.width), ((middle, last), 3)):
                start, end, nodes = dendrogram.branches(*merges, grown)
                marks.append(Segments(start, end, width, color, pick[nodes]))
        if shot.mark:
            grown = 1 if done >= shot.marked else t
            marks.append(Group([dendrogram.highlight(shot.marked, grown)], shot.mark))
        if shot.knife:
            before, after, t = between(shot.scene, len(self.scenes))
            low, high = (
                self.tree.cut_height(self.tree.n - self.scenes[i]) for i in (before, after)
            )
            marks.append(Group([dendrogram.knife(lerp(low, high, t))], shot.knife))
        if shot.cut and (k := len(self.sizes)) * _NAME_ROOM <= dendrogram.area.width:
            finals = self.tree.clusters(self.tree.n - k)
            at = dendrogram.crossings(finals, self.tree.cut_height(k))
            marks += badges(at, self.analysis.cut_wears[finals], card, style, shot.cut)
        return marks

    @remembered
    def _branch_colors(self, style: Style) -> Recolor:
        return Recolor(self.analysis.wears, self.analysis.cut_wears, style)

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        standing = (self.tree.clusters(self.scenes[i]) for i in (before, after))
        old, new = (self.tree.spread(nodes, self.analysis.wears[nodes]) for nodes in standing)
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

    def _marked_pair(self, shot: Shot, color: Floats, pick: Ints, plot: Plot) -> list[Mark]:
        theme = plot.style.theme
        members = np.concatenate([self.tree.points(c) for c in self.tree.children[shot.marked - 1]])
        reach = reaches(plot.xy[members], np.zeros(1, int)) + plot.radius + 15
        ring = hulls(reach + 70 * (1 - shot.mark))[0]
        marks: list[Mark] = [Path(ring, theme.accent, 3, closed=True)]
        if shot.marked == self.analysis.example:
            veil = Rects([plot.rect.inset(2)], fade(theme.panel, 0.6), radius=CORNER)
            marks[:0] = [veil, plot.dots(color, pick[members], plot.xy[members])]
            start, end = (plot.to_screen(ends) for ends in self.analysis.links)
            many, end = len(start) > 1, lerp(start, end, during(shot.mark, 0.3, 1))
            marks.append(Segments(start, end, 1.3 if many else 4, fade(theme.ink, 1 - 0.5 * many)))
            if not many:
                marks.append(Dots(np.vstack([start, end]), 7, theme.ink, edge=theme.background))
        return marks


def _points_only(shot: Shot, style: Style) -> bool:
    return style.compact or (style.page and not (shot.grown or shot.mark or shot.knife))

"""The dendrogram as a shot shows it: how far it has grown, its leaves' names, and the cut."""

from clusterreel.render.charts.branches import MOST_NAMED, Leaf, LeafNames
from clusterreel.render.draw.marks import Group, Mark, Rects, Segments
from clusterreel.render.lessons.hierarchical.analysis import Analysis
from clusterreel.render.lessons.hierarchical.by_hand import row_tag
from clusterreel.render.lessons.hierarchical.dendrogram import Dendrogram, axis_room
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.story.kit import Rect, Style

_BOLD_MERGES = 30  # the top of the tree stays bold, however fine its twigs
_BADGE_ROOM = 60
_PAD = 20
_PITCH = SMALLEST + 1  # of named leaves
_LONGEST_NAME = 190


class TreeCard:
    def __init__(self, analysis: Analysis, k: int) -> None:
        self.analysis, self.tree, self.k = analysis, analysis.tree, k

    @remembered
    def width_for_names(self, style: Style) -> float:
        """Nothing, if the leaves are not to be named."""
        is_named = style.rows.names is not None or self.analysis.table is not None
        if not is_named or self.tree.n > MOST_NAMED:
            return 0
        return 2 * _PAD + axis_room(self.tree, style) + _PITCH * self.tree.n

    def marks(self, shot: Shot, card: Rect, style: Style) -> list[Mark]:
        tree, scenes = self.tree, self.analysis.scenes
        before, after, t = between(shot.grown, len(scenes))
        done, next_done = scenes[before], scenes[after]
        inside = card.inset(2 if style.page else 10 if style.compact else _PAD, 14)
        names, named = self._names(card, style)
        dendrogram = Dendrogram(tree, inside, style, (done, next_done), t, named * names.depth)
        color, pick = self._colors(style).at(shot.cut)
        marks = [Rects([card], style.theme.panel, radius=CORNER), *dendrogram.axes()]
        marks.append(Group([dendrogram.leaves(color, pick)], shot.appear))
        if named:
            inks = self.analysis.cut_wears[tree.order]
            for clusters, alpha in ((0 * inks - 1, shot.cut < 0.5), (inks, shot.cut >= 0.5)):
                shown = during(named, 0.8, 1) * alpha
                marks.append(Group(dendrogram.names(names, clusters) if shown else [], shown))
        bold = max(tree.n - 1 - _BOLD_MERGES, 0)
        for first, last, grown in ((0, done, 1), (done, next_done, t)):
            middle = min(max(bold, first), last)
            for merges, width in (((first, middle), dendrogram.width), ((middle, last), 3)):
                start, end, nodes = dendrogram.branches(*merges, grown)
                width = min(width, 2) if style.compact else width
                marks.append(Segments(start, end, width, color, pick[nodes]))
        if shot.mark:
            grown = 1 if done >= shot.marked else t
            marks.append(Group([dendrogram.highlight(shot.marked, grown)], shot.mark))
        if shot.knife:
            before, after, t = between(shot.scene, len(scenes))
            above, below = (tree.n - scenes[i] for i in (before, after))
            height = lerp(tree.cut_height(above), tree.cut_height(below), t)
            crossed = above if height <= tree.height[2 * tree.n - max(above, 2)] else below
            marks.append(Group(dendrogram.knife(height, crossed), shot.knife))
        if shot.cut and self.k * _BADGE_ROOM <= dendrogram.area.width:
            finals = tree.clusters(tree.n - self.k)
            at = dendrogram.crossings(finals, tree.cut_height(self.k))
            room = card.trim(left=dendrogram.area.x - 8 - card.x)  # clear of the axis's labels
            marks += badges(at, self.analysis.cut_wears[finals], room, style, shot.cut)
        return marks

    @remembered
    def _names(self, card: Rect, style: Style) -> tuple[LeafNames, float]:
        """The leaves' names, and how far they have come in as the card widens."""
        needed, n = self.width_for_names(style), self.tree.n
        if not needed or not (named := during(card.width, needed - 120, needed)):
            return LeafNames([], 0), 0
        # Names that will never have room do not begin to come.
        if named < 1 and (
            style.compact or not style.widest or needed > style.widest.width or style.page
        ):
            return LeafNames([], 0), 0
        length = max(card.width - needed, 0) + _PITCH * n
        leaves = [
            Leaf((at + 0.5) / n, row_tag(row, style), stressed=row in style.followed)
            for at, row in enumerate(self.tree.order.tolist())
        ]
        room = min(_LONGEST_NAME, 0.36 * card.height)
        return LeafNames.of(leaves, length, room, style).levelled(length), named

    @remembered
    def _colors(self, style: Style) -> Recolor:
        return Recolor(self.analysis.wears, self.analysis.cut_wears, style)

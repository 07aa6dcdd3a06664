"""The dendrogram in a rectangle. Its axis zooms out as the tree grows, so low merges show too."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.branches import LeafNames
from clusterreel.render.charts.tree import Tree
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Segments, Text
from clusterreel.render.look.style import SMALL, SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import ticks, widest
from clusterreel.render.story.kit import Rect, Style

_MOST_ZOOM = 100_000
_EARLY_MERGES = 15
_ROOMY_TILE = 450
_COUNT_ROOM = 160
_HEADROOM = 1.12


def _axis_top(tree: Tree, merges: int) -> float:
    """The height at the top of the axis after this many merges."""
    full = float(tree.height[-1]) or 1.0
    first = tree.n + tree.repeats + min(tree.n // 8, _EARLY_MERGES)
    early = 1.5 * tree.height[min(first, len(tree.height) - 1)]
    reached = max(tree.height[tree.n - 1 + merges], min(early, full), full / _MOST_ZOOM)
    return _HEADROOM * float(reached)


@remembered
def axis_room(tree: Tree, style: Style) -> float:
    """Fixed by the extremes, so that the tree does not shift sideways as the labels change."""
    extremes = (ticks(0, _axis_top(tree, done), 7, style.words) for done in (0, tree.n - 1))
    return max(widest(found, style) for found in extremes) + 26


class Dendrogram:
    def __init__(
        self, tree: Tree, rect: Rect, style: Style, merges: tuple[int, int], t: float, foot: float
    ) -> None:
        """The tree on its way from one number of merges to the next, over `foot` for names."""
        self.tree, self.rect, self.style = tree, rect, style
        self._tops, self._t = [_axis_top(tree, done) for done in merges], t
        self.top = lerp(self._tops[0], self._tops[1], t)
        self._is_titled = not style.compact or min(rect[2:]) > _ROOMY_TILE
        top = 44 if self._is_titled else 8
        self.area = rect.trim(left=axis_room(tree, style), top=top, bottom=8 + foot)
        self.width = min(max(0.45 * self.area.width / tree.n, 1.3), 3)

    def axes(self) -> list[Mark]:
        style, area, muted = self.style, self.area, self.style.theme.muted
        title = Text(self._title(), self.rect.x, self.rect.y + 14, SMALL, muted)
        marks: list[Mark] = [fitted(title, self.rect.width, style)] * self._is_titled
        most = max(min(int(area.height / 60), 7), 1)
        old, new = (ticks(0, top / 1.02, most, style.words) for top in self._tops)
        was, stays = ({round(tick.value / self.top, 9) for tick in found} for found in (old, new))
        # Ticks that go have faded before those that come appear, so no two labels overlap.
        for tick in old if self._t < 0.5 else new:
            is_kept = round(tick.value / self.top, 9) in was & stays
            y = self._level(tick.value)
            label = Text(tick.label, area.x - 12, y, SMALLEST, muted, "end")
            line = Path([(area.x, y), (area.right, y)], style.theme.grid, 1.2)
            alpha = (is_kept or abs(2 * self._t - 1)) * during(y, area.y - 8, area.y)
            marks.append(Group([line, label], alpha))
        return marks

    def leaves(self, color: Floats, pick: Ints) -> Mark:
        leaves = np.arange(self.tree.n)
        dots = Dots(self._place(leaves), 1.3 * self.width, color, pick[leaves])
        followed = self._place(np.array(self.style.followed, int))
        return Group([dots, Dots(followed, 8, self.style.theme.accent, ring=2.5)])

    def branches(self, first: int, last: int, t: float) -> tuple[Floats, Floats, Ints]:
        """The ends of the lines for these merges, and the node whose colour each has.

        With `t` the two legs rise, and then reach across to each other.
        """
        children = self.tree.children[first:last].ravel()
        parents = np.repeat(self.tree.n + np.arange(first, last), 2)
        foot, knee, joint = map(self._on_screen, self.tree.elbows(np.arange(first, last)))
        rise, reach = during(t, 0, 0.7), during(t, 0.7, 1)
        ends = np.vstack([lerp(foot, knee, rise), lerp(knee, joint, reach)])
        owners = np.where(children < self.tree.n, parents, children)
        return np.vstack([foot, knee]), ends, np.tile(owners, 2)

    def highlight(self, merge: int, t: float) -> Mark:
        start, end, _ = self.branches(merge - 1, merge, t)
        accent, feet = self.style.theme.accent, start[:2]
        return Group([Segments(start, end, self.width + 2, accent), Dots(feet, 6, accent)])

    def names(self, names: LeafNames, inks: Ints) -> list[Mark]:
        """`inks` has the cluster of each leaf, from left to right."""
        leaves = [
            leaf._replace(cluster=None if ink < 0 else ink)
            for leaf, ink in zip(names.leaves, inks.tolist(), strict=True)
        ]
        return names._replace(leaves=leaves).marks(self.area.trim(bottom=-4), False, self.style)

    def knife(self, height: float, count: int) -> list[Mark]:
        """The cut, and in the corner how many branches it crosses."""
        style, y = self.style, self._level(height)
        line = Path([(self.area.x, y), (self.area.right, y)], style.theme.accent, 3, dash=(12, 9))
        text = style.words("hierarchical.crossed", count=count)
        label = Text(
            text, self.rect.right, self.rect.y + 14, SMALL, style.theme.accent, "end", BOLD
        )
        title = style.typeface.width(self._title(), SMALL)
        fits = title + style.typeface.bounds(label).width + 20 <= self.rect.width
        return [line, label] if fits and self._is_titled else [line]

    def crossings(self, nodes: Ints, height: float) -> Floats:
        """Where the branches above these nodes pass this height."""
        xy = self._place(nodes)
        xy[:, 1] = self._level(height)
        return xy

    def _title(self) -> str:
        words = self.style.words
        whole = words("hierarchical.dendrogram_of")
        fits = self.style.typeface.width(whole, SMALL) + _COUNT_ROOM <= self.rect.width
        return whole if fits else words("hierarchical.dendrogram")

    def _level(self, height: float) -> float:
        return self.area.bottom - self.area.height * height / self.top

    def _place(self, nodes: Ints) -> Floats:
        return self._on_screen(np.column_stack([self.tree.across[nodes], self.tree.height[nodes]]))

    def _on_screen(self, corners: Floats) -> Floats:
        area, shares = self.area, np.minimum(corners[:, 1] / self.top, 1)
        x = area.x + area.width * corners[:, 0]
        return np.column_stack([x, area.bottom - area.height * shares])

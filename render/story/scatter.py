"""The stage of any lesson that shows its data as points."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.sizes import Sizes
from clusterreel.render.draw.marks import Group, Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts import callouts, worksheet
from clusterreel.render.parts.badges import are_crowded, badge_size, badges
from clusterreel.render.parts.chart import Reading
from clusterreel.render.parts.clearings import clearings
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import Plot, plot_in
from clusterreel.render.parts.tags import Corner, tag, time_lapse
from clusterreel.render.parts.view import View
from clusterreel.render.story import direction
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.story import Stage

_MOST_STRETCH = 2  # of a leader, as the camera closes in


@dataclass(frozen=True, eq=False)
class BaseAnalysis:
    """What a film shows of its run, worked out once. A lesson's analysis adds to it."""

    view: View


class Names(NamedTuple):
    """Where on the screen these clusters are named."""

    xy: Floats
    clusters: Sequence[int] | Ints
    alpha: float | Floats = 1  # a badge that is coming or going takes less room
    opacity: float = 1  # of them all
    area: Rect | None = None  # to keep to, in place of the plot less its tags
    centers: float = 0  # at 1, the places are the clusters' centres, and each gets a cross


class ScatterStage[S: BaseShot, A: BaseAnalysis](Stage[S]):
    """A lesson gives `layers`, `names` and `reading`, and may replace any other part of `draw`."""

    has_panel = True
    tag_corner: ClassVar[Corner | None] = None  # by default, the one that hides the fewest points

    def __init__(self, run: Run, analysis: A) -> None:
        self.analysis, self.sizes, self.converged = analysis, run.result.sizes, run.result.converged

    def draw(self, shot: S, rect: Rect, style: Style) -> list[Mark]:
        own = self.room(shot, rect, style)
        whole = self.plot(shot, own, style)
        plot = direction.seen(shot, whole)
        marks = self.backdrop(shot, plot, own)
        if shot.appear < 1:
            return [*marks, *self.appearing(shot, plot)]
        tags, names = self.tags(shot, plot), self.names(shot, plot)
        if shot.sheet:  # a worked table names its points, which may need the tags' corner
            tags = [t._replace(alpha=t.alpha * (1 - during(shot.sheet_in, 0.6, 0.9))) for t in tags]
        named = [self._badges(names, shot, plot, whole, own, tags)] if names else []
        under, over = direction.close_up(shot, plot, whole, named)
        pointers, board = direction.blackboard(shot, plot, rect, named)
        marks += [*self.layers(shot, plot), *under, *pointers]
        above = [*named, *self.overlay(shot, plot, own), *over, *board, *tags]
        return [*marks, *self._followed(shot, plot, whole, own, above), *above]

    def panel(self, shot: S, rect: Rect, style: Style) -> list[Mark]:
        if shot.sizes > 0.3:
            bars = Sizes(self.sizes).panel(rect, style, during(shot.sizes, 0.3, 1))
            return [Group(bars, during(shot.sizes, 0.3, 0.6))]
        return [Group([self.reading(shot, rect, style).mark(rect, style)], 1 - shot.sizes / 0.3)]

    @abstractmethod
    def layers(self, shot: S, plot: Plot) -> list[Mark]:
        """The points, and what lies under and over them. List what stands still first."""

    @abstractmethod
    def names(self, shot: S, plot: Plot) -> Names | None:
        """The places of the badges, if any show."""

    @abstractmethod
    def reading(self, shot: S, rect: Rect, style: Style) -> Reading:
        """What the panel, which fills `rect`, is measuring."""

    def room(self, shot: S, rect: Rect, style: Style) -> Rect:
        """What is left of the stage's rectangle when something has slid in beside the points."""
        is_shared = shot.sheet and not (style.page or style.compact)
        return worksheet.split(rect, shot.sheet_in)[0] if is_shared else rect

    def plot(self, shot: S, rect: Rect, style: Style) -> Plot:
        """Where in the stage's rectangle the points go."""
        return plot_in(self.analysis.view, rect, style)

    def last_plot(self, shot: S, rect: Rect, style: Style) -> Plot:
        return self.plot(shot, rect, style)

    def places(self, rows: list[int], shot: S, plot: Plot) -> tuple[Floats, float]:
        """Where these rows are drawn, and how visible their tags should be."""
        return plot.xy[rows], 1

    def backdrop(self, shot: S, plot: Plot, rect: Rect) -> list[Mark]:
        """What is there before the points are."""
        return [plot.backdrop, plot.axes]

    def appearing(self, shot: S, plot: Plot) -> list[Mark]:
        return [plot.appearing(shot.appear)]

    def overlay(self, shot: S, plot: Plot, rect: Rect) -> list[Mark]:
        """What no badge may cover, and no close-up dims."""
        return []

    def tags(self, shot: S, plot: Plot) -> list[Group]:
        rect, style, tags = plot.rect, plot.style, []
        if shot.lapse:
            tags.append(time_lapse(rect, style, shot.lapse, self.tag_corner or plot.corner))
        if shot.verdict:
            text = style.words("film.converged" if self.converged else "film.stopped")
            tags.append(tag(text, rect, style, shot.verdict, self.tag_corner or plot.corner))
        return tags

    def _followed(
        self, shot: S, plot: Plot, whole: Plot, rect: Rect, above: list[Mark]
    ) -> list[Mark]:
        """The tags of the highlighted rows, which keep their places as the badges do."""
        if not (style := plot.style).followed:
            return []
        before, after, t = shot.glide or (shot, shot, 0)
        homes = (self._at_home(end, rect, style) for end in (before, after))
        old, new = (callouts.followed_offsets(home) * whole.scale / home.scale for home in homes)
        xy, alpha = self.places(list(style.followed), shot, plot)
        tags = callouts.followed(xy, lerp(old, new, t), plot, shot.pulse, above)
        return [Group(tags, alpha * (1 - shot.closer))]

    def _at_home(self, shot: S, rect: Rect, style: Style) -> Plot:
        """The plot where room is scarcest, in which to choose places."""
        home = style.home_for(rect)
        if style.widest and not (style.page or style.compact):
            shared = self.room(shot, style.widest, style)
            home = home if shared == style.widest else shared
        return self.plot(shot, home, style)

    def _badges(
        self, names: Names, shot: S, plot: Plot, whole: Plot, rect: Rect, tags: list[Group]
    ) -> Mark:
        """Each has its place at the two ends of a beat, and glides between them."""
        style, (before, after, t) = plot.style, shot.glide or (shot, shot, 0)
        old, new = (self._offsets(end, rect, style) for end in (before, after))
        start, end = (
            np.reshape([first.get(c, second.get(c, (0, 0))) for c in names.clusters], (-1, 2))
            for first, second in ((old, new), (new, old))
        )
        offsets = lerp(start, end, t) * np.minimum(plot.scale / whole.scale, _MOST_STRETCH)
        if shot.case and any(measure.line is not None for measure in shot.case.measures):
            offsets *= 1 - shot.closer * names.centers  # among dimmed points, they end the lines
        alpha = direction.uncovered(shot, plot, names.xy + offsets) * names.alpha
        rows = np.column_stack([names.xy, offsets, names.clusters, alpha]).tobytes()
        taken = () if names.area else tuple(tag._replace(marks=()) for tag in tags)
        placed = self._placed(rows, names.area or plot.rect, style, taken, names.centers)
        return Group(placed, names.opacity)

    @remembered
    def _offsets(self, shot: S, rect: Rect, style: Style) -> dict[int, Floats]:
        """From each cluster to where its badge hides nothing, chosen where room is scarcest."""
        plot = self._at_home(shot, rect, style)
        names = self.names(shot, plot)
        if not names or not len(names.xy) or are_crowded(len(names.xy), plot.rect, style):
            return {}
        size, xy = badge_size(names.clusters, style), np.asarray(names.xy, float)
        area = names.area or plot.rect
        places = self._clearings(xy.tobytes(), size, plot, area, names.centers > 0)
        offsets = (places - xy) * self.plot(shot, rect, style).scale / plot.scale
        return dict(zip(map(int, names.clusters), offsets, strict=True))

    @remembered
    def _clearings(
        self, xy: bytes, size: tuple[float, float], plot: Plot, area: Rect, crossed: bool
    ) -> Floats:
        taken = callouts.followed_room(plot)
        return clearings(np.frombuffer(xy).reshape(-1, 2), size, plot, area, crossed, taken)

    @remembered
    def _placed(
        self, rows: bytes, area: Rect, style: Style, tags: Sequence[Group], crossed: float
    ) -> list[Mark]:
        """Parting badges is slow, and in most frames they stand still."""
        table = np.frombuffer(rows).reshape(-1, 6)
        xy, offsets, clusters, alpha = table[:, :2], table[:, 2:4], table[:, 4], table[:, 5]
        return badges(xy, clusters.astype(int), area, style, alpha, tags, offsets, crossed)

"""The stage of any lesson that shows its data as points."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Group, Mark, Rects, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts import camera, case, worksheet
from clusterreel.render.parts.badges import are_crowded, badge_size, badges
from clusterreel.render.parts.chart import Reading
from clusterreel.render.parts.clearings import clearings
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import Plot, plot_in
from clusterreel.render.parts.sizes import size_bars
from clusterreel.render.parts.tags import Corner, tag, time_lapse
from clusterreel.render.parts.view import View
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.story import Stage

_LOCATOR = 250, 190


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
    centers: bool = False  # the places are the clusters' centres, and each gets a cross


class ScatterStage[S: BaseShot, A: BaseAnalysis](Stage[S]):
    """A lesson gives `layers`, `names` and `reading`, and may replace any other part of `draw`."""

    has_panel = True
    tag_corner: ClassVar[Corner | None] = None  # by default, the one that hides the fewest points

    def __init__(self, run: Run, analysis: A) -> None:
        self.analysis, self.sizes, self.converged = analysis, run.result.sizes, run.result.converged

    def draw(self, shot: S, rect: Rect, style: Style) -> list[Mark]:
        sheet, own = None if style.page or style.compact else shot.sheet, rect
        if sheet:
            own, board = worksheet.split(rect, shot.sheet_in)
        whole = self.plot(shot, own, style)
        plot = self._seen(shot, whole)
        marks = self.backdrop(shot, plot, own)
        if shot.appear < 1:
            return [*marks, *self.appearing(shot, plot)]
        tags = self.tags(shot, plot)
        marks += self.layers(shot, plot)
        under, over = self._close_up(shot, plot, whole)
        names = self.names(shot, plot)
        named = [self._badges(names, shot, plot, whole, tags)] if names else []
        if sheet:
            under.append(plot.clipped(worksheet.pointers(sheet, plot, shot.filled), shot.sheet_in))
            shapes = (placed.shape for placed in flatten(named))
            clear = [Rect(*shape.boxes[0]) for shape in shapes if isinstance(shape, Rects)]
            over.append(
                Group(worksheet.point_names(sheet, plot, clear), during(shot.sheet_in, 0.9, 1))
            )
            over.append(Group(worksheet.table(sheet, board, style, shot.filled), clip=rect))
        return [*marks, *under, *named, *self.overlay(shot, plot, own), *over, *tags]

    def panel(self, shot: S, rect: Rect, style: Style) -> list[Mark]:
        if shot.sizes > 0.3:
            bars = size_bars(self.sizes, rect, style, during(shot.sizes, 0.3, 1))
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

    def plot(self, shot: S, rect: Rect, style: Style) -> Plot:
        """Where in the stage's rectangle the points go."""
        return plot_in(self.analysis.view, rect, style)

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

    def _seen(self, shot: S, plot: Plot) -> Plot:
        """The plot as the camera sees it."""
        if not (shot.case and shot.closer) or plot.style.compact:
            return plot
        return self._closer(plot, shot.case, shot.closer)

    @remembered
    def _closer(self, plot: Plot, worked: case.Case, t: float) -> Plot:
        area = plot.rect if plot.style.page else case.card_box(worked, plot.rect, plot.style)[1]
        return camera.closer(plot, self._framed(worked, plot.view), area, t)

    @remembered
    def _framed(self, worked: case.Case, view: View) -> Floats:
        return worked.places(view.xy)

    def _close_up(self, shot: S, plot: Plot, whole: Plot) -> tuple[list[Mark], list[Mark]]:
        """What lies under the badges, and what over them. A figure has no card and no locator."""
        worked, style = shot.case, plot.style
        if not (worked and shot.closer) or style.compact:
            return [], []
        box, area = case.card_box(worked, plot.rect, style)
        area = plot.rect if style.page else area
        lines, numbers = case.measured(worked, plot, area, shot.worked, shot.decided)
        lit = plot.clipped(case.subject(worked, plot, shot.decided), shot.closer)
        under = [camera.veil(plot, shot.closer), plot.clipped(lines, shot.card), lit]
        over: list[Mark] = [Group(numbers, shot.card)]
        if style.page:
            return under, over
        over.append(Group(case.card(worked, box, style, shot.worked, shot.decided), shot.card))
        inset = Rect(box.right - _LOCATOR[0], plot.rect.bottom - 24 - _LOCATOR[1], *_LOCATOR)
        if inset.y >= box.bottom + 12 and inset.x >= area.right:
            zoom = float(plot.scale[0] / whole.scale[0])
            over.append(camera.locator(plot, inset, during(zoom, 1.05, 1.2) * shot.closer))
        return under, over

    def _badges(self, names: Names, shot: S, plot: Plot, whole: Plot, tags: list[Group]) -> Mark:
        """Each has its place at the two ends of a beat, and glides between them."""
        style = plot.style
        home, (before, after, t) = style.home_for(whole.outer), shot.glide or (shot, shot, 0)
        old, new = (self._offsets(end, home, style) for end in (before, after))
        start, end = (
            np.reshape([first.get(c, second.get(c, (0, 0))) for c in names.clusters], (-1, 2))
            for first, second in ((old, new), (new, old))
        )
        at_home = whole if home == whole.outer else self.plot(shot, home, style)
        offsets = lerp(start, end, t) * np.minimum(plot.scale / at_home.scale, 2)
        if shot.case and any(measure.line is not None for measure in shot.case.measures):
            offsets *= 1 - shot.closer * names.centers  # among dimmed points, they end the lines
        alpha = np.ones(len(names.xy)) * names.alpha
        rows = np.column_stack([names.xy, offsets, names.clusters, alpha])
        taken = () if names.area else tuple(tag._replace(marks=()) for tag in tags)
        area = names.area or plot.rect
        if shot.case and not (style.page or style.compact):
            # One that the card would cover is out of the picture.
            box = case.card_box(shot.case, plot.rect, style)[0].inset(-24)
            at = names.xy + offsets
            rows[((at > box[:2]) & (at < (box.right, box.bottom))).all(axis=1), 5] *= 1 - shot.card
        return Group(self._placed(rows.tobytes(), area, style, taken, names.centers), names.opacity)

    @remembered
    def _offsets(self, shot: S, rect: Rect, style: Style) -> dict[int, Floats]:
        """From where each cluster is to where its badge hides nothing."""
        plot = self.plot(shot, rect, style)
        names = self.names(shot, plot)
        if not names or not len(names.xy) or are_crowded(len(names.xy), plot.rect, style):
            return {}
        size, xy = badge_size(names.clusters, style), np.asarray(names.xy, float)
        places = self._clearings(xy.tobytes(), size, plot, names.area or plot.rect, names.centers)
        return dict(zip(map(int, names.clusters), places - xy, strict=True))

    @remembered
    def _clearings(
        self, xy: bytes, size: tuple[float, float], plot: Plot, area: Rect, crossed: bool
    ) -> Floats:
        return clearings(np.frombuffer(xy).reshape(-1, 2), size, plot, area, crossed)

    @remembered
    def _placed(
        self, rows: bytes, area: Rect, style: Style, tags: Sequence[Group], crossed: bool
    ) -> list[Mark]:
        """Parting badges is slow, and in most frames they stand still."""
        table = np.frombuffer(rows).reshape(-1, 6)
        xy, offsets, clusters, alpha = table[:, :2], table[:, 2:4], table[:, 4], table[:, 5]
        return badges(xy, clusters.astype(int), area, style, alpha, tags, offsets, crossed)

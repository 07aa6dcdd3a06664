"""A tile for each start in the race, one for k-means++, and the costs of them all."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.topic import Study
from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Mark, Path
from clusterreel.render.lessons.starts.analysis import Analysis, cost_of
from clusterreel.render.lessons.starts.costs import Costs
from clusterreel.render.lessons.starts.shot import COSTS, PICKS, Shot
from clusterreel.render.parts.motion import between, during, lerp, smooth
from clusterreel.render.story.kit import Plot, Rect, Style
from clusterreel.render.story.replay import Play, Replay, amount, discs
from clusterreel.render.story.tiles import Heading, TiledStage

_RING = 26
_LARGEST = 2.3  # the likeliest point, in times the usual radius


@dataclass(frozen=True)
class Marked(Play):
    wasted: float = 0.0
    needed: float = 0.0
    picks: float = 0.0
    chances: float = 0.0


class Racer(Replay[Marked]):
    def __init__(self, run: Run, analysis: Analysis, is_stuck: bool = False) -> None:
        self._waste = analysis.waste if is_stuck else None
        super().__init__(
            run, analysis.view, analysis.moved if is_stuck and not self._waste else None
        )
        self.costs = [float(run.steps[i].stats["inertia"]) for i in self.steps[:-1]]
        self.costs.append(cost_of(run))

    def overlay(self, shot: Marked, plot: Plot, rect: Rect) -> list[Mark]:
        if not (self._waste and shot.wasted):
            return []
        accent = plot.style.theme.accent
        start, end = plot.to_screen(np.array([self._waste.start, self._waste.end]))
        radius, ground = _RING + 30 * (1 - shot.wasted), plot.style.theme.background
        marks: list[Mark] = [Dots(start[None], radius, ground, ring=11)]
        marks.append(Dots(start[None], radius, accent, ring=5))
        if shot.needed and np.hypot(*(end - start)) > 3 * _RING:
            arrow = _arrow(start, end, shot.needed, plot)
            marks.append(plot.clipped(arrow, during(shot.needed, 0, 0.2)))
        return [plot.clipped(marks, shot.wasted)]


def _arrow(start: Floats, end: Floats, grown: float, plot: Plot) -> list[Mark]:
    """It leaps over what lies between, by way of the plot's middle, where there is room."""
    along, middle = end - start, (start + end) / 2
    aside = 0.22 * np.array([-along[1], along[0]])
    aside *= 1 if aside @ (np.array([plot.rect.cx, plot.rect.cy]) - middle) >= 0 else -1
    t = np.linspace(_RING / np.hypot(*along), lerp(0.4, 1, grown), 24)[:, None]
    curve = start + t * along + 2 * t * (1 - t) * aside
    way = (curve[-1] - curve[-2]) / np.hypot(*(curve[-1] - curve[-2]))
    tip, side, theme = curve[-1], 11 * np.array([-way[1], way[0]]), plot.style.theme
    head = np.array([tip + 6 * way, tip - 20 * way + side, tip - 20 * way - side])
    return [
        Path(curve, theme.accent, 3.5, dash=(9, 8)),
        Path(head, theme.background, 2, fill=theme.accent, closed=True),
    ]


class Picking(Racer):
    """k-means++ makes its picks, and then the run begins."""

    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self._picks, self._clusters = analysis.picks, run.result.numbering.tolist()
        squares = self._picks.squares
        # A dot's area is its chance.
        self._sizes = np.sqrt(squares / np.maximum(squares.max(axis=1, keepdims=True), 1e-300))

    def layers(self, shot: Marked, plot: Plot) -> list[Mark]:
        if shot.progress:
            return super().layers(shot, plot)
        theme, (xy, rows, _) = plot.style.theme, self._picks
        marks = [plot.dots(fade(theme.neutral, 1 - 0.65 * shot.chances))]
        if shot.chances:
            before, after, t = between(shot.picks - 1, len(self._sizes))
            sizes = lerp(self._sizes[before], self._sizes[after], smooth(during(t, 0.45, 1)))
            largest = _LARGEST * min(max(plot.radius, 3), 5.5)
            dots = Dots(plot.xy[rows], largest * sizes * shot.chances, theme.accent)
            marks.append(plot.clipped([dots], 0.8))
        made = np.clip(shot.picks - np.arange(len(xy)), 0, 1)
        at, landed = plot.to_screen(xy), np.minimum(made / 0.4, 1)
        halos = np.tile(theme.ink, (len(xy), 1))
        halos[:, 3] = 4 * landed * (1 - landed)
        rings = Dots(at, 14 + 70 * (1 - landed), halos, ring=3)
        return [*marks, plot.clipped([rings, *discs(at, self._clusters, landed, plot.style)])]


class StartsStage(TiledStage[Shot]):
    roomy = 600, 400

    def __init__(self, study: Study, analysis: Analysis) -> None:
        self.analysis, self.view, self._costs = analysis, analysis.view, Costs(analysis)
        self._tiles = {n: Racer(study[n], analysis, n == analysis.stuck) for n in analysis.racers}
        self._longest = max(len(tile.costs) for tile in self._tiles.values())
        self._tiles[PICKS] = Picking(study[analysis.spread], analysis)

    def counterparts(self, tile: str) -> tuple[int, ...] | None:
        return self.analysis.counterparts.get(self.analysis.spread if tile == PICKS else tile)

    def heading(self, tile: str, shot: Shot, style: Style) -> Heading:
        words = style.words
        if tile == COSTS:
            return Heading(words("starts.tile.costs"))
        costs, progress = self._tiles[tile].costs, self._play(tile, shot).progress
        cost = costs[max(round(progress * len(costs)) - 1, 0)]
        status = words("starts.tile.cost", cost=amount(cost, words))
        if tile == PICKS:
            title, drawn = words("starts.tile.spread"), len(self.analysis.picks.rows)
            if shot.chances and drawn < len(self.analysis.view.xy):
                return Heading(title, words("starts.tile.sample", count=drawn), shot.chances)
        elif len(shot.tiles) == 1 and not shot.seeded:
            title = words("starts.tile.data")
        else:
            roles = {self.analysis.best: "best", self.analysis.stuck: "stuck"}
            role = roles.get(tile, "start") if shot.judged else "start"
            title = words(f"starts.tile.{role}", number=int(tile.rpartition("_")[2]))
        return Heading(title, status, during(progress * len(costs), 0.5, 1))

    def tile(self, tile: str, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if tile == COSTS:
            return self._costs.marks(shot, rect, style)
        return self._tiles[tile].draw(shot.part(lambda s: self._play(tile, s)), rect, style)

    def _play(self, tile: str, shot: Shot) -> Marked:
        if tile == PICKS:
            run = Marked(seeded=1, progress=shot.spread_run, named=shot.spread_named)
            return replace(run, picks=shot.picks, chances=shot.chances)
        progress = min(shot.race * self._longest / len(self._tiles[tile].costs), 1)
        run = Marked(seeded=shot.seeded, progress=progress, named=shot.named, ringed=shot.wasted)
        return replace(run, wasted=shot.wasted, needed=shot.needed)

"""The silhouette plot: each cluster's scores from best to worst, as a blade."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.profiles import MOST_CLUSTERS
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.arrays import Floats
from clusterreel.render.charts.axes import NAMED_BELOW, across, axis_below, dashed
from clusterreel.render.charts.diagram import Diagram, Drawn, Unfit, largest_note, noted
from clusterreel.render.charts.strips import Strips
from clusterreel.render.draw.marks import Group, Mark, Path, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during

_MEAN_ABOVE = 30


class Blade(NamedTuple):
    cluster: int
    size: int
    scores: Floats  # from best to worst

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    def outline(self, most: int) -> Floats:
        """Corners as a score and the share of the way down: steps, for `most` scores or fewer."""
        count = len(self.scores)
        if count <= most:
            scores, down = self.scores.repeat(2), np.arange(1, 2 * count + 1) // 2 / count
        else:
            scores = self.scores[np.arange(most) * (count - 1) // (most - 1)]
            down = np.linspace(0, 1, most)
        return np.column_stack([[0, *scores, 0], [0, *down, 1]])


@dataclass(frozen=True, eq=False)
class Silhouettes(Diagram):
    blades: list[Blade]  # of the largest clusters
    k: int
    mean: float
    negative_share: float
    sample: int | None  # the number of points that were scored, if not all
    scale: Scale

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        return cls.of_result(run.result)

    @classmethod
    def of_result(cls, result: Result) -> Self:
        if (scored := result.silhouettes) is None:
            raise Unfit("a silhouette needs two clusters or more")
        blades = [
            Blade(cluster, int(result.sizes[cluster]), scored.of_cluster(result.clusters, cluster))
            for cluster in largest(result.sizes, MOST_CLUSTERS)
        ]
        scale = Scale(min(math.floor(10 * scored.values.min()) / 10, 0), 1)
        sample = len(scored.rows) if scored.sampled else None
        return cls(blades, result.k, scored.mean, scored.negative_share, sample, scale)

    def draw(self, rect: Rect, style: Style, grown: float = 1) -> Drawn:
        """With `grown` the blades reach out from zero, and then their mean appears."""
        strips, marks = self.frame(rect, style)
        area, blades = strips.area, []
        for blade, band in zip(self.blades, strips.bands, strict=True):
            scores, down = blade.outline(max(int(band.height), 8)).T
            x = across(self.scale, scores * during(grown, 0, 0.8), area)
            corners = np.column_stack([x, band.y + band.height * down])
            blades.append(Path(corners, fill=style.color(blade.cluster), closed=True))
        zero, x = across(self.scale, [0, self.mean], area).tolist()
        text = style.words("figure.silhouette.mean", mean=style.words.score(self.mean))
        half = style.typeface.width(text, SMALLEST) / 2
        at = min(max(x, area.x + half), area.right - half)
        label = Text(text, at, area.y - 19, SMALLEST, style.theme.ink, "middle")
        ends = [(x, area.y - 4), (x, area.bottom)]
        clearing = Path(ends, style.theme.background, 4)  # or grey print loses it in the blades
        mean = Group([clearing, dashed(ends[0], ends[1], style), label], during(grown, 0.8, 1))
        spine = Path([(zero, area.y), (zero, area.bottom)], style.theme.muted, 1.5)
        return Drawn([*marks, *blades, spine, mean], area)

    @remembered
    def frame(self, rect: Rect, style: Style) -> tuple[Strips, list[Mark]]:
        """Where each blade goes, and the axis and labels around them."""
        words, blades = style.words, self.blades
        sampled = words("figure.sample", count=self.sample) if self.sample else ""
        rect, notes = noted([largest_note(len(blades), self.k, style), sampled], rect, style)
        strips = Strips.of(
            [blade.cluster for blade in blades],
            [words.score(blade.mean) for blade in blades],
            rect.trim(top=_MEAN_ABOVE, bottom=NAMED_BELOW),
            style,
            np.array([blade.size for blade in blades]),
        )
        axis = axis_below(self.scale, words("figure.silhouette.axis"), strips.area, rect, style)
        return strips, [*axis, *strips.labels, *notes]

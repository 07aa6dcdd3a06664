"""What can be worked by hand in any run: a nearest centre, one point's way, or every label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.step import Step
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.story.cases import alike, row_title
from clusterreel.render.story.kit import Case, Entry, Measure, Style, View, Worksheet

_MOST_WORK = 30_000_000
_LEGS = 3


@dataclass(frozen=True, eq=False)
class Way:
    """Where the point that first moves farthest goes in the run's first steps."""

    row: int
    stops: Floats  # in the space of the points, from its own place on

    @classmethod
    def of(cls, data: Dataset, states: Mapping[int, Step]) -> Way | None:
        moved: list[Floats] = []
        while (
            len(moved) < _LEGS and (step := states.get(len(moved))) and step.positions is not None
        ):
            moved.append(step.positions)
        if not moved or data.metric != "euclidean":
            return None
        lengths = ((moved[0] - data.points) ** 2).sum(axis=1)
        row = int(lengths.argmax())
        stops = np.array([positions[row] for positions in (data.points, *moved)])
        return cls(row, stops) if lengths[row] > 0 else None

    @property
    def distance(self) -> float:
        return float(np.sqrt(((self.stops[-1] - self.stops[0]) ** 2).sum()))

    def case(self, view: View, style: Style) -> Case:
        words, xy = style.words, view.project(self.stops)
        xy[:, 1] = view.xy[self.row, 1] if view.kind == "line" else xy[:, 1]
        lengths = np.sqrt((np.diff(self.stops, axis=0) ** 2).sum(axis=1))
        measures = [
            Measure(words("default.leg", number=i + 1), text, lengths[i], line=xy[i : i + 2])
            for i, text in enumerate(alike(lengths, words))
        ]
        return Case(row_title(self.row, style), [self.row], measures, heading=words("default.legs"))


def goes_by_nearest(data: Dataset, labels: Ints, centers: Floats) -> bool:
    """Whether every point has the label of a centre that no other is nearer than."""
    if data.metric != "euclidean" or data.points.size * len(centers) > _MOST_WORK:
        return False
    if labels.min() < 0 or labels.max() >= len(centers):
        return False
    own = ((data.points - centers[labels]) ** 2).sum(axis=1)
    return all((own <= ((data.points - center) ** 2).sum(axis=1)).all() for center in centers)


def history(steps: Sequence[int], clusters: Sequence[Ints], style: Style) -> Worksheet:
    """Each row's cluster after each of these steps, boxed where it has changed."""
    words, rows = style.words, []
    for row, own in enumerate(np.transpose(clusters).tolist()):
        entries = [
            Entry(style.name(now) or "–", now if now >= 0 else None, at > 0 and now != own[at - 1])
            for at, now in enumerate(own)
        ]
        rows.append([Entry(style.row_name(row)), *entries])
    headers = [Entry(""), *(Entry(words.number(step + 1)) for step in steps)]
    return Worksheet(words("default.history_title"), headers, rows, range(len(rows)))

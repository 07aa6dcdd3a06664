"""The report's opening on what changed: a table, the flows between clusters, and the trend."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.parts.digits import aligned
from clusterreel.render.report.clusters import Name, name_of
from clusterreel.render.report.plots import Plot, percent, plot_of
from clusterreel.render.story import changes as said
from clusterreel.render.story.changes import Changes, centers_then_and_now

_MOST_ROWS, _MOST_COLUMNS, _MOST_FLOWS, _MOST_LINES = 30, 12, 12, 12
_FLOW_PIXELS, _NODE_PIXELS, _GAP_PIXELS = 150, 22, 8


class Row(NamedTuple):
    name: Name
    was: str
    now: str
    difference: str
    is_event: bool  # the cluster is new or gone
    centers: list[tuple[str, str]]  # each value, and its change


class Node(NamedTuple):
    name: Name
    amount: str
    top: float  # in pixels
    height: float


class Ribbon(NamedTuple):
    slot: int
    path: str
    text: str


class FlowChart(NamedTuple):
    height: float
    sides: tuple[list[Node], list[Node]]
    ribbons: list[Ribbon]
    total: int


class Line(NamedTuple):
    name: Name
    path: str
    end: tuple[float, float]
    text: str


class Change:
    def __init__(self, result: Result, style: Style) -> None:
        assert result.drift
        self._result, self.drift, self._words = result, result.drift, style.words
        self._changes = Changes.of(result.drift)
        self._style = self._changes.styled(style)
        self.count, self.listed = len(self._changes.now), self._changes.foremost(_MOST_ROWS)
        self._then, self._now = centers_then_and_now(result)
        spreads = np.zeros((0, 0)) if result.spreads is None else result.spreads
        self._units = np.sqrt((spreads**2).sum(axis=0) / max(result.k, 1))
        gaps = np.nan_to_num(np.abs(self._now - self._then)).max(axis=0, initial=0)
        moves = gaps[: len(self._units)] / np.where(self._units > 0, self._units, np.inf)
        self._columns = largest(moves, _MOST_COLUMNS)
        self.headers = [result.columns[column] for column in self._columns]

    def sentences(self) -> list[str]:
        phrases = said.about_clusters(self._changes, self._style)
        phrases.append(said.about_rows(self.drift, self._words))
        return list(map(self._words.say, phrases + said.about_centers(self._result, self._style)))

    def rows(self) -> list[Row]:
        return list(map(self._row, self.listed))

    def _row(self, cluster: int) -> Row:
        words, was, now = self._words, self._changes.was[cluster], self._changes.now[cluster]
        key = "new" if not was else "gone" if not now else "same" if was == now else "by"
        difference = words(f"change.size.{key}", by="+" * int(now > was) + words.number(now - was))
        sizes = (words.number(size) if size else "–" for size in (was, now))
        centers = [self._center(cluster, column) for column in self._columns]
        name = name_of(cluster, self._style)
        return Row(name, next(sizes), next(sizes), difference, not (was and now), centers)

    def _center(self, cluster: int, column: int) -> tuple[str, str]:
        then, now = (float(table[cluster, column]) for table in (self._then, self._now))
        unit, value = float(self._units[column]), then if math.isnan(now) else now
        unit *= 10 if self._result.is_private else 1  # its centres have a digit fewer
        if math.isnan(now - then):
            return "" if math.isnan(value) else aligned(value, unit, self._words), ""
        step = now - then
        if self._result.metric == "haversine":
            step = (step + 180) % 360 - 180
        size = aligned(abs(step), unit, self._words)
        sign = "±" if size == aligned(0, unit, self._words) else "+" if step > 0 else "−"
        return aligned(now, unit, self._words), sign + size

    def flows(self) -> FlowChart | None:
        """Only the rows that moved, which the rest would dwarf."""
        moves = self.drift.flows.only(self.drift.moves)
        if not len(moves.rows):
            return None
        shown = largest(moves.rows, _MOST_FLOWS)
        ends = self._changes.places[moves.then[shown]].tolist(), moves.now[shown].tolist()
        counts = moves.rows[shown].tolist()
        pixels = _FLOW_PIXELS / sum(counts)
        (left, starts), (right, stops) = (
            self._side(own, other, counts, pixels) for own, other in (ends, ends[::-1])
        )
        ribbons = []
        for source, target, count, a, b in zip(*ends, counts, starts, stops, strict=True):
            width, names = (
                max(count * pixels, 1),
                [name_of(c, self._style) for c in (source, target)],
            )
            path = f"M0 {a:.1f}C50 {a:.1f} 50 {b:.1f} 100 {b:.1f}v{width:.1f}"
            path += f"C50 {b + width:.1f} 50 {a + width:.1f} 0 {a + width:.1f}z"
            values = {"source": names[0].text, "target": names[1].text}
            text = self._words("change.report.flows_alt", count=self._amount(count), **values)
            ribbons.append(Ribbon(names[0].slot, path, text))
        height = max(side[-1].top + max(side[-1].height, _NODE_PIXELS) for side in (left, right))
        return FlowChart(math.ceil(height), (left, right), ribbons, len(moves.rows))

    def _side(
        self, own: list[int], other: list[int], counts: list[int], pixels: float
    ) -> tuple[list[Node], list[float]]:
        """The nodes of one side, and where each flow meets its node."""
        totals: Counter[int] = Counter()
        for cluster, count in zip(own, counts, strict=True):
            totals[cluster] += count
        nodes, meets, top = [], [0.0] * len(own), 0.0
        place = {c: c % (self.count + 1) for c in (*own, *other)}  # noise goes last
        for cluster in sorted(totals, key=place.__getitem__):
            height = max(totals[cluster] * pixels, 1)
            y = top + max(_NODE_PIXELS - height, 0) / 2
            name, amount = name_of(cluster, self._style), self._amount(totals[cluster])
            nodes.append(Node(name, amount, round(y, 1), round(height, 1)))
            mine = (i for i, end in enumerate(own) if end == cluster)
            for flow in sorted(mine, key=lambda i: place[other[i]]):
                meets[flow], y = y, y + counts[flow] * pixels
            top += max(height, _NODE_PIXELS) + _GAP_PIXELS
        return nodes, meets

    def _amount(self, rows: int) -> str:
        if self.drift.matched_by == "places":
            return self._words.percent(rows / self.drift.compared)
        return self._words.number(rows)

    def trend(self) -> tuple[Plot, list[Line]] | None:
        """Shared axes, and a line for each cluster over the nights that it was there."""
        numbers = [*self.drift.numbers.tolist(), *(number for number, *_ in self._changes.gone)]
        nights = [(n.night, dict(zip(n.numbers, n.sizes, strict=True))) for n in self.drift.trend]
        series = {
            cluster: np.array([(night, of[number]) for night, of in nights if number in of], float)
            for cluster in self._changes.foremost(_MOST_LINES)
            for number in [numbers[cluster]]
        }
        if not series:
            return None
        chart = self._chart("trend", *np.vstack([*series.values()]).T)
        lines = []
        for cluster, points in series.items():
            xs, ys = (
                percent(chart.x_scale, points[:, 0]),
                percent(chart.y_scale, points[:, 1], True),
            )
            name, ((since, first), (night, last)) = name_of(cluster, self._style), points[[0, -1]]
            values = {
                "first": int(first),
                "since": int(since),
                "last": int(last),
                "night": int(night),
            }
            text = self._words("change.report.trend_alt", name=name.text, **values)
            path = "M" + " ".join(f"{x:g},{y:g}" for x, y in zip(xs, ys, strict=True))
            lines.append(Line(name, path, (xs[-1], ys[-1]), text))
        return plot_of(chart, self._style, lambda step: None), lines

    def moved(self) -> Plot | None:
        known = [
            (n.night, 100 * n.moved_share) for n in self.drift.trend if n.moved_share is not None
        ]
        if len(known) < 2:
            return None
        return plot_of(self._chart("moved", *np.array(known).T), self._style, lambda step: None)

    def _chart(self, key: str, x: np.ndarray, y: np.ndarray) -> Chart:
        return Chart(self._words(f"change.report.{key}"), x, y, self._words("change.report.night"))

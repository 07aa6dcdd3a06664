"""The table that ends a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass

from clusterreel.arrays import Ints
from clusterreel.render.draw.marks import BOLD, Group, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.compare.entries import Entry, in_tile, shared_cost
from clusterreel.render.look.style import BODY, SMALL, SMALLEST, Style
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.plot import CORNER, Plot
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.parts.text import fitted, wrapped
from clusterreel.render.parts.view import View
from clusterreel.render.story.section import Table
from clusterreel.words import Words

_FLATTERED = "*"
_ROOMY = 1200  # a narrower board leaves out the pictures and the minor columns


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    bars: list[float | None] | None = None
    minor: bool = False
    decisive: bool = False


@dataclass(frozen=True, eq=False)
class Scoreboard:
    titles: list[str]
    columns: list[Column]
    views: list[View]  # all one, unless the entries prepared the data differently
    clusters: list[Ints]
    counterparts: list[tuple[int, ...]]
    has_truth: bool
    note: str

    @classmethod
    def of(
        cls, entries: Sequence[Entry], views: list[View], words: Words, is_intro: bool
    ) -> Scoreboard:
        results = [entry.result for entry in entries]
        columns = [Column(words("compare.clusters"), [words.number(r.k) for r in results])]
        if any(result.noise for result in results):
            noise = [words.number(result.noise) for result in results]
            columns.append(Column(words("compare.noise"), noise, minor=True))
        if not all(result.converged for result in results):
            ended = [words("compare.yes" if r.converged else "compare.no") for r in results]
            columns.append(Column(words("compare.converged"), ended))
        if not is_intro and (cost := shared_cost(entries, words)):
            columns.append(Column(cost[0], [words.compact(value) for value in cost[1]]))
        for name in () if is_intro else ("silhouette", "ari"):
            values = [getattr(result, name) for result in results]
            if any(value is not None for value in values):
                flattered = [
                    e.is_noisy and v is not None for e, v in zip(entries, values, strict=True)
                ]
                cells = [
                    words.score(v) + _FLATTERED * f for v, f in zip(values, flattered, strict=True)
                ]
                bars = [None if f else v for v, f in zip(values, flattered, strict=True)]
                heading = words(f"compare.heading.{name}")
                columns.append(
                    Column(heading, cells, bars if name != "ari" else None, name == "ari")
                )
        placed = [entry.placed for entry in entries]
        if has_truth := any(share is not None for share in placed):
            cells = ["–" if share is None else words.percent(share) for share in placed]
            columns.append(Column(words("compare.heading.placed"), cells, placed, decisive=True))
        is_starred = any(_FLATTERED in cell for column in columns for cell in column.cells)
        note = words("compare.flattered") if is_starred else ""
        clusters = [narrowed(result.clusters) for result in results]
        titles, matches = [e.title for e in entries], [e.counterparts for e in entries]
        return cls(titles, columns, views, clusters, matches, has_truth, note)

    @property
    def view(self) -> View:
        return self.views[0]

    @property
    def has_one_view(self) -> bool:
        return self.views[-1] is self.view

    def table(self, words: Words) -> Table:
        headings = [words("compare.algorithm"), *(column.heading for column in self.columns)]
        rows = list(zip(self.titles, *(column.cells for column in self.columns), strict=True))
        return Table(
            " ".join(
                filter(None, [words("compare.report.scores"), self.note and f"({self.note})"])
            ),
            headings,
            rows,
        )

    def marks(
        self, rect: Rect, style: Style, grown: float, lit: Sequence[int], alpha: float
    ) -> list[Mark]:
        theme, (still, cells, rows) = style.theme, self._frame(rect, style)
        rims = [Rects([rows[row]], theme.accent, radius=CORNER, ring=2) for row in lit]
        marks = [*still, Group(rims, alpha)]
        for column, boxes in cells:
            assert column.bars is not None
            color = theme.accent if column.decisive else theme.neutral
            for value, box in zip(column.bars, boxes, strict=True):
                filled = box._replace(width=box.width * grown * max(value or 0, 0))
                marks.append(Rects([filled], color, radius=5))
        return marks

    @remembered
    def _frame(
        self, rect: Rect, style: Style
    ) -> tuple[list[Mark], list[tuple[Column, list[Rect]]], list[Rect]]:
        """All that stands still, the tracks of the bars, and the rows."""
        theme, is_roomy = style.theme, rect.width >= _ROOMY
        columns = [column for column in self.columns if is_roomy or not column.minor]
        rect = rect.trim(bottom=34 * bool(self.note))
        height = min(rect.height - 66, 340 * len(self.titles))
        head, body = rect.inset(0, (rect.height - 66 - height) / 2).split_y(66)
        rows = body.grid(1, len(self.titles), 12 if is_roomy else 6)
        picture = min(rows[0].height * 1.7, rect.width / 4.5) if is_roomy else 0
        weights = [2.0, *(2.0 if column.bars else 1.1 for column in columns)]
        unit = (rect.width - picture - 32) / sum(weights)
        lefts = [rect.x + picture + 20 + unit * sum(weights[:i]) for i in range(len(weights))]
        size = BODY + 2 if is_roomy else SMALL
        marks: list[Mark] = [Rects(rows, theme.panel, radius=CORNER)]
        if self.note:
            note = Text(self.note, rect.right, body.bottom + 21, SMALLEST, theme.muted, "end")
            marks.append(fitted(note, rect.width, style))
        for entry, row in enumerate(rows):
            if picture:
                marks.append(self._picture(entry, row.inset(6)._replace(width=picture), style))
            lines = wrapped(self.titles[entry], 2 * unit / 1.08 - 14, size, style)
            marks += _stacked(
                lines,
                Text("", lefts[0], row.cy, size, theme.ink, weight=BOLD),
                2 * unit - 14,
                style,
            )
        tracks = []
        for column, left, weight in zip(columns, lefts[1:], weights[1:], strict=True):
            width = unit * weight - 12
            is_long = column.bars or " " in column.heading
            lines = wrapped(column.heading, width, SMALLEST, style) if is_long else [column.heading]
            heading = Text("", left, head.bottom - 6 - 14 * len(lines[:2]), SMALLEST, theme.muted)
            marks += _stacked(lines, heading, width + 8, style)
            for cell, row in zip(column.cells, rows, strict=True):
                marks.append(fitted(Text(cell, left, row.cy, size, theme.ink), width, style))
            if column.bars:
                start = 3.6 * size
                boxes = [Rect(left + start, row.cy - 9, width - start - 16, 18) for row in rows]
                marks.append(Rects(boxes, theme.grid, radius=5))
                tracks.append((column, boxes))
        return marks, tracks, rows

    def _picture(self, entry: int, rect: Rect, style: Style) -> Mark:
        own = in_tile(style, self.counterparts[entry])
        plot = Plot(self.views[entry], rect, own, annotated=False)
        return plot.dots(own.table, own.pick(self.clusters[entry]))


def _stacked(lines: list[str], like: Text, width: float, style: Style) -> list[Mark]:
    """One or two lines, centred on the height of `like`."""
    lines = lines if len(lines) <= 2 else [lines[0], " ".join(lines[1:])]
    top = like.y - 0.6 * like.size * (len(lines) - 1)
    return [
        fitted(like._replace(text=line, y=top + 1.2 * like.size * i), width, style, like.size)
        for i, line in enumerate(lines)
    ]

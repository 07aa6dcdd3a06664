"""The GPU chapter: points split into workgroups, their partial sums, and the reduction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterreel.algorithms.selection.disclosure import may_quote
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Rects, Text
from clusterreel.render.look.style import SMALL, SMALLEST
from clusterreel.render.parts.motion import during, lerp, smooth, stagger
from clusterreel.render.parts.tags import plate
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Plot, Rect, Style

_TILE_WIDTH = 235  # the least that a row of sums needs
_ROW = 30


@dataclass(frozen=True, eq=False)
class Workgroups:
    """The first assignment as the shader did it. Sums are of the first column, as clustered."""

    total: int
    size: int
    counts: Ints  # (groups read back, k)
    sums: Floats
    total_counts: Ints  # (k,)
    total_sums: Floats

    @classmethod
    def of(cls, state: Mapping[str, Any], labels: Ints, data: Dataset) -> Workgroups:
        sums = np.bincount(labels, data.points[:, 0], minlength=len(state["counts"])) * 1.0
        counts, parts = state["partial_counts"], state["partial_sums"][..., 0]
        if not may_quote(data):  # the sum of one value is that value
            parts, sums = (
                np.where(counts == 1, np.nan, parts),
                np.where(state["counts"] == 1, np.nan, sums),
            )
        partial = counts, parts
        return cls(state["workgroups"], state["group_rows"], *partial, state["counts"], sums)

    def marks(
        self,
        plot: Plot,
        clusters: Ints,
        color: Floats,
        pick: Ints,
        tiled: float,
        partial: float,
        reduced: float,
        sums_alpha: float,
    ) -> list[Mark]:
        style, area = plot.style, plot.rect.inset(18, 14)
        shown = max(min(len(self.counts), int(area.width / _TILE_WIDTH)), 1)
        # In a low frame, each workgroup's sums go beside its points and not under them.
        is_low = area.height <= 560
        shown = min(shown, max(int(area.width / (2 * _TILE_WIDTH)), 1)) if is_low else shown
        rows = min(len(clusters), 3 if area.height > 380 else 1)
        order = self._listed(shown, rows, clusters)
        upper, lower = area.split_y(area.height - _ROW * rows - 92, 46)
        widest = shown * (_TILE_WIDTH + 80) * (1 + is_low)
        cards = upper.inset(max(upper.width - widest, 0) / 2, 0).grid(shown, 1, 14)
        grids, tables = zip(*(_inside(c, _ROW * (rows + 1), is_low) for c in cards), strict=True)
        frames, lanes = self._tiles(cards, grids, style)
        count = min(len(plot.xy), shown * self.size)
        flown = stagger(tiled, np.linspace(0, 1, count), 0.55)[:, None]
        radius = lerp(plot.radius, min((lanes[1, 0] - lanes[0, 0]) * 0.38, 6), flown[:, 0])
        staying = Dots(plot.xy[count:], plot.radius, color, pick[count:])
        flying = Dots(lerp(plot.xy[:count], lanes[:count], flown), radius, color, pick[:count])
        sums: list[Mark] = []
        for group, table in enumerate(tables):
            alpha = smooth(during(partial, 0.5 * group / shown, 0.5 * group / shown + 0.5))
            sums.append(Group(self._partial(group, order, clusters, table, style), alpha))
        sums += self._reduction(cards, lower, order, clusters, reduced, style)
        return [
            Group(frames, during(tiled, 0.1, 0.6)),
            plot.clipped([staying], plot.opacity * (1 - during(tiled, 0, 0.5))),
            plot.clipped([flying], lerp(plot.opacity, 1, tiled)),
            Group(sums, sums_alpha),
        ]

    def _listed(self, groups: int, count: int, clusters: Ints) -> Ints:
        """Clusters for the tables: each workgroup's largest first, so that few list only zeros."""
        largest = np.argsort(-self.counts[:groups].astype(int), axis=1, kind="stable")
        rows = list(dict.fromkeys(largest.T.ravel().tolist()))[:count]
        return np.array(sorted(rows, key=clusters.__getitem__))

    def _tiles(
        self, cards: list[Rect], grids: Sequence[Rect], style: Style
    ) -> tuple[list[Mark], Floats]:
        """The cards, and the place of every invocation in them."""
        marks: list[Mark] = [Rects(cards, style.theme.background, radius=10)]
        side, lanes = int(self.size**0.5), []
        cells = np.column_stack(np.divmod(np.arange(self.size), side)[::-1]) - (side - 1) / 2
        for group, (card, grid) in enumerate(zip(cards, grids, strict=True)):
            name = style.words("kmeans.gpu.workgroup", number=group + 1, total=self.total)
            title = Text(name, card.cx, card.y + 24, SMALLEST, style.theme.muted, "middle")
            marks.append(fitted(title, card.width - 10, style))
            lanes.append(cells * min(grid.width, grid.height) / side + (grid.cx, grid.cy))
        return marks, np.vstack(lanes)

    def _partial(
        self, group: int, order: Ints, clusters: Ints, table: Rect, style: Style
    ) -> list[Mark]:
        words, theme = style.words, style.theme
        rows = [("", words("kmeans.gpu.count"), words("kmeans.gpu.sum"), theme.muted)]
        for row in order.tolist():
            cells = words.number(self.counts[group, row]), words.compact(self.sums[group, row])
            rows.append((style.name(clusters[row]), *cells, style.ink(clusters[row])))
        marks: list[Mark] = []
        for line, (name, count, total, ink) in enumerate(rows):
            y, width = table.y + (line + 0.5) * _ROW, table.width
            marks += [
                fitted(Text(name, table.x, y, SMALLEST, ink, weight=BOLD), 0.24 * width, style),
                fitted(Text(count, table.x + width / 2, y, SMALLEST, ink, "end"), width / 3, style),
                fitted(Text(total, table.right, y, SMALLEST, ink, "end"), 0.47 * width, style),
            ]
        return marks

    def _reduction(
        self, cards: list[Rect], box: Rect, order: Ints, clusters: Ints, t: float, style: Style
    ) -> list[Mark]:
        words, theme = style.words, style.theme
        box = box.inset(max((box.width - 760) / 2, 0), 0)
        marks: list[Mark] = []
        curve = np.linspace(0, smooth(during(t, 0, 0.55)), 24)
        for card in cards if t else ():
            x = lerp(card.cx, box.cx + (card.cx - box.cx) * 0.2, smooth(curve))
            y = lerp(card.bottom, box.y, curve)
            marks.append(Path(np.column_stack([x, y]), fade(theme.accent, during(t, 0, 0.1)), 2.5))
        key = "kmeans.gpu.total" if len(order) == len(clusters) else "kmeans.gpu.total_some"
        heading = words(key, count=self.total, shown=len(order), k=len(clusters))
        texts = [Text(heading, box.cx, box.y + 22, SMALLEST, theme.muted, "middle")]
        for line, row in enumerate(order.tolist()):
            count, total = int(self.total_counts[row]), float(self.total_sums[row])
            values = {"name": style.name(clusters[row]), "sum": words.compact(total, 4)}
            mean = words.number(total / count, 4) if count else "–"
            text = words("kmeans.gpu.mean", count=count, mean=mean, **values)
            y = box.y + 40 + (line + 0.5) * _ROW
            texts.append(Text(text, box.cx, y, SMALL, style.ink(clusters[row]), "middle"))
        result = plate(box, 10, theme.accent, 2, style, opacity=1)
        result += [fitted(text, box.width - 20, style) for text in texts]
        return [*marks, Group(result, smooth(during(t, 0.45, 0.9)))]


def _inside(card: Rect, table_height: float, beside: bool) -> tuple[Rect, Rect]:
    """Where a workgroup's points go, and its table of sums."""
    body = card.trim(left=14, top=48, right=14, bottom=6)
    if not beside:
        return body.split_y(body.height - table_height - 8, 8)
    grid, table = body.trim(bottom=6).split_x(body.width - _TILE_WIDTH, 20)
    return grid, table.inset(0, (table.height - table_height) / 2)

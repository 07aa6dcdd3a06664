"""Neighbours in many columns, or in a distance matrix, by passing over cells of rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

import numpy as np

from clusterreel.algorithms.numerics import cells
from clusterreel.algorithms.numerics.costs import NOBODY, Rule
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.lanes import DOUBLES
from clusterreel.arrays import Floats, Ints
from clusterreel.threads import in_threads

_WORST_WORK = 2**34  # products in one piece of work, which is few enough for Ctrl-C
_FRONTIER = 512  # rows that reach out together


class WideIndex:
    def __init__(self, space: Space, groups: list[Ints]) -> None:
        self.space, self.points = space, space.values[:, :0] if space.is_matrix else space.values
        self.cells = in_threads(partial(cells.cell_of, self.points), groups)
        self.centers = np.array([cell.center for cell in self.cells])
        self.order = np.sort(np.concatenate(groups))
        self.home = np.zeros(len(space), dtype=np.int64)
        for number, rows in enumerate(groups):
            self.home[rows] = number

    @classmethod
    def of(cls, space: Space, among: Ints) -> Self:
        if space.is_matrix:
            return cls(space, np.array_split(among, -(-len(among) // cells.CELL_ROWS)))
        return cls(space, cells.compact_groups(space.values, among))

    def among(self, rows: Ints) -> WideIndex:
        if len(rows) == len(self.order):
            return self
        groups = (cell.rows[np.isin(cell.rows, rows)] for cell in self.cells)
        return WideIndex(self.space, [group for group in groups if len(group)])

    def parts(self, rows: Ints, most: int) -> Iterator[Ints]:
        """Queries of one cell go together, since they find their neighbours in the same cells."""
        size = min(most, cells.CELL_ROWS, max(16, _WORST_WORK // self.space.values.size))
        places = np.argsort(self.home[rows], kind="stable")
        for together in np.split(places, 1 + np.flatnonzero(np.diff(self.home[rows[places]]))):
            yield from (together[first : first + size] for first in range(0, len(together), size))

    def searcher(self, rule: Rule) -> Callable[[Ints, Floats, Ints], None]:
        def search(rows: Ints, costs: Floats, found: Ints) -> None:
            offsets = self.centers - self.centers[self.home[rows[0]]]
            for number in np.argsort(np.einsum("ij,ij->i", offsets, offsets)):
                cell, reaches = self.cells[number], costs[:, 0].copy()
                if rule.any_will_do:
                    reaches[found[:, 0] != NOBODY] = -1
                if len(rule.groups) and np.ptp(theirs := rule.groups[cell.rows]) == 0:
                    reaches[rule.groups[rows] == theirs[0]] = -1
                if reaches.max() >= 0:
                    cells.search_cell(self._screen(rows, cell, reaches), rule, costs, found)

        return search

    def spread(self, reach: float, order: Ints, parents: Ints, hops: Ints) -> None:
        parent_of, left = np.full(len(self.space), NOBODY), self.cells
        seeds = (seed for seed in self.order.tolist() if parent_of[seed] == NOBODY)
        depth, turn, joined = np.zeros_like(parent_of), 0, 0

        def claim(rows: Ints, cell: cells.Cell) -> tuple[Ints, cells.Cell]:
            free = cell.rows[parent_of[cell.rows] == NOBODY]
            cells.claim_in_cell(
                self._screen(rows, cell, np.full(len(rows), reach)), reach, parent_of
            )
            if 4 * (stays := parent_of[cell.rows] == NOBODY).sum() < 3 * len(stays):
                kept = {name: getattr(cell, name)[stays] for name in ("rows", "offsets", "squares")}
                cell = cell._replace(**kept)
            return free[parent_of[free] != NOBODY], cell

        while joined < len(order):
            if turn == joined:
                seed = next(seeds)
                order[joined] = parent_of[seed] = seed
                joined += 1
            rows = order[turn : min(turn + _FRONTIER, joined)]
            claims = in_threads(partial(claim, rows), left)
            new = np.concatenate([taken for taken, _ in claims])
            depth[new] = depth[parent_of[new]] + 1
            order[joined : joined + len(new)] = new[np.lexsort((new, depth[new]))]
            turn, joined = turn + len(rows), joined + len(new)
            left = [cell for _, cell in claims if len(cell.rows)]
        parents[:], hops[:] = parent_of[order], depth[order]

    def _screen(self, rows: Ints, cell: cells.Cell, reaches: Floats) -> cells.Screen:
        values, sums, spans = self.space.values, np.empty(DOUBLES), np.zeros(len(rows))
        aims, kept = np.empty((len(rows), len(cell.center)), np.float32), np.empty_like(rows)
        if self.space.is_matrix:
            kept = np.flatnonzero(reaches >= 0)
            cosines: Floats = aims[: len(kept)]
        else:
            kept = kept[: cells.aim(values, rows, cell, reaches, sums, spans, aims, kept)]
            cosines = aims[: len(kept)] @ cell.offsets.T
        return cells.Screen(
            values, rows, cell, spans, kept, cosines, np.empty(len(cell.rows)), sums
        )

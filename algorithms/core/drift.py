"""What changed since the baseline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from clusterreel.algorithms.core.baseline import MOST_NIGHTS, Baseline, Night
from clusterreel.algorithms.selection.matching import Flows
from clusterreel.arrays import Bools, Floats, Ints

Evidence = Literal["ids", "order", "places"]


@dataclass(frozen=True, eq=False, repr=False)
class Drift:
    """Arrays follow today's clusters. An earlier cluster is given by its index in the baseline."""

    then: Baseline
    n: int
    sizes: Ints
    numbers: Ints
    partners: Ints  # the earlier cluster, or -1 for a new one
    center_shift: Floats  # in the data's own units; NaN if either centre is unknown
    matched_by: Evidence  # by "places", no row could be traced, and the flows are an estimate
    flows: Flows
    earlier: Ints  # for each used row: its earlier cluster, -1 for noise, or UNKNOWN

    @cached_property
    def moves(self) -> Bools:
        """Which flows are of rows that changed cluster, or became or ceased to be noise."""
        then, now, _ = self.flows
        was = np.append(self.then.numbers, -1)[then]
        return np.asarray(was != np.append(self.numbers, -1)[now])

    @property
    def compared(self) -> int:
        return int(self.flows.rows.sum())

    @property
    def moved(self) -> int:
        return int(self.flows.rows[self.moves].sum())

    @property
    def moved_share(self) -> float:
        """Of the rows compared. With none to compare, all or none, as the clusters changed."""
        return self.moved / self.compared if self.compared else float(bool(self.new or self.gone))

    @property
    def new(self) -> list[int]:
        return sorted(self.numbers[self.partners < 0].tolist())

    @cached_property
    def vanished(self) -> list[int]:
        """The earlier clusters that none of today's continues."""
        return sorted(set(range(len(self.then.names))).difference(self.partners.tolist()))

    @property
    def gone(self) -> list[int]:
        return sorted(self.then.numbers[self.vanished].tolist())

    @property
    def night(self) -> int:
        return self.then.trend[-1].night + 1

    @property
    def trend(self) -> tuple[Night, ...]:
        lists = self.numbers.tolist(), self.sizes.tolist()
        return (*self.then.trend, Night(self.night, self.n, *lists, self.moved_share))[
            -MOST_NIGHTS:
        ]

    def to_dict(self) -> dict[str, Any]:
        then, now = (np.append(numbers, -1) for numbers in (self.then.numbers, self.numbers))
        flows = np.column_stack([then[self.flows.then], now[self.flows.now], self.flows.rows])
        names = ("moved_share", "center_shift", "new", "gone", "night", "matched_by", "compared")
        return {name: getattr(self, name) for name in names} | {
            "flows": sorted(flows.tolist()),
            "next_number": self.then.next_number + len(self.new),
            "trend": [night._asdict() for night in self.trend],
        }

    def __repr__(self) -> str:
        return f"Drift({self.moved_share:.1%} moved, new {self.new}, gone {self.gone})"

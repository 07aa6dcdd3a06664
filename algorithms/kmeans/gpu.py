"""The GPU back end: the shader assigns and sums, and float64 settles what float32 cannot."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clusterreel.algorithms.kmeans.device import default_device
from clusterreel.algorithms.kmeans.fixed import GROUP, FixedPoint
from clusterreel.algorithms.kmeans.nearest import nearest_centers
from clusterreel.algorithms.kmeans.shader import DOUBT, Doubts, Shader
from clusterreel.algorithms.kmeans.tally import Tally
from clusterreel.arrays import Floats, Ints, read_only
from clusterreel.words import Phrase

# Inertia is a difference of two large sums. Below this share of them, it is measured directly.
_CANCELLATION = 1e-5
_NOTABLE_SHARE = 0.01


class GpuBackend:
    """A `Backend` whose labels stay on the device until they are asked for."""

    centers: Floats
    counts: Floats
    inertia: float

    def __init__(self, points: Floats) -> None:
        self.points, self.on_sphere = points, False
        self._device = default_device()
        self._fixed = FixedPoint(points)
        self._shader = Shader(self._device, points, self._fixed)
        self._rounds = self._rechecked = 0
        self._summed_on_host = False

    def begin(self, centers: Floats) -> None:
        self._shader.begin(len(centers))
        self.centers = centers
        self._arrivals = 0
        # The points in doubt, which are in none of the device's sums.
        self._held_rows: Ints = np.empty(0, dtype=np.intp)
        self._held_labels: Ints = np.empty(0, dtype=np.int32)
        self._labels: Ints | None = None
        self._reseeded = False

    def labels(self) -> Ints:
        if self._labels is None:
            self._labels = self._shader.labels()
            self._labels[self._held_rows] = self._held_labels
        return self._labels

    def assign(self) -> int:
        edited, self._labels = self._labels, None
        table, doubts = self._shader.run(self.centers)
        arrivals = int(table[:, -1].sum())
        switches = arrivals - self._arrivals + self._settle(doubts)
        self._arrivals, self._rounds = arrivals, self._rounds + 1
        if self._reseeded:  # which the device was not told
            switches, self._reseeded = int(np.count_nonzero(self.labels() != edited)), False
        origins = np.tile(self._fixed.origin, (len(table), 1))
        held = Tally.measure(read_only(self.points[self._held_rows]), self._held_labels, origins)
        self._sums, self.counts = table[:, :-2] + held.residuals, table[:, -2] + held.counts
        self._tally: Tally | None = None
        if not self._estimate_inertia():
            self._measure()
        return switches

    def move(self) -> None:
        if self._tally is None:
            self.centers = self._fixed.origin + self._sums / self.counts[:, None]
            if self._estimate_inertia():
                return
        else:
            self.centers = self._tally.means()
        self.centers = Tally.measure(self.points, self.labels(), self.centers).means()
        self._measure()

    def reseed(self, row: int, centers: Floats, cluster: int) -> None:
        self.labels()[row], self.centers, self._reseeded = cluster, centers, True
        self._measure()

    def first_pass(self) -> dict[str, Any]:
        partial = self._shader.partial_sums()
        counts = partial[..., -2]
        return {
            "workgroup_size": GROUP,
            "group_rows": GROUP,  # workgroup g takes this many rows, from g * group_rows
            "workgroups": -(-len(self.points) // GROUP),
            "partial_counts": counts.astype(np.int64),
            "partial_sums": partial[..., :-2] + counts[..., None] * self._fixed.origin,
            "counts": self.counts.astype(np.int64),
            "rechecked": len(self._held_rows),  # in `counts`, but in no workgroup's sums
        }

    def details(self) -> dict[str, Any]:
        return {
            "adapter": self._device.name,
            "software_adapter": self._device.is_software,
            "rechecked": self._rechecked_share(),
        }

    def notes(self) -> Iterator[Phrase]:
        if self._device.is_software:
            yield Phrase("solvers.gpu.software", adapter=self._device.name)
        if (share := self._rechecked_share()) >= _NOTABLE_SHARE:
            yield Phrase("solvers.gpu.rechecked", percent=round(100 * share))
        if self._summed_on_host:
            yield Phrase("solvers.gpu.summed")

    def _rechecked_share(self) -> float:
        return self._rechecked / (self._rounds * len(self.points))

    def _settle(self, doubts: Doubts) -> int:
        """Label the points in doubt. Returns what they add to the device's count of switches."""
        last, now = doubts.last.copy(), doubts.now.copy()
        was_held, is_held = last == DOUBT, now == DOUBT
        last[was_held] = self._held_labels
        self._held_rows = doubts.rows[is_held]
        self._held_labels = nearest_centers(read_only(self.points[self._held_rows]), self.centers)
        now[is_held] = self._held_labels
        self._rechecked += len(self._held_rows)
        # The device counts each point that comes out of doubt as an arrival.
        return int(np.count_nonzero(now != last) - np.count_nonzero(~is_held))

    def _estimate_inertia(self) -> bool:
        """Work out the inertia from the sums alone, and say whether it can be trusted."""
        offsets = self.centers - self._fixed.origin
        whole = self._fixed.squares + float((self.counts[:, None] * offsets * offsets).sum())
        self.inertia = whole - 2 * float((offsets * self._sums).sum())
        return not self._fixed.is_coarse and np.inf > self.inertia >= _CANCELLATION * whole

    def _measure(self) -> None:
        tally = Tally.measure(self.points, self.labels(), self.centers)
        self._summed_on_host |= not self._reseeded
        self._tally, self.counts, self.inertia = tally, tally.counts, tally.inertia

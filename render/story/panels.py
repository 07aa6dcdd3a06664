"""When the pseudocode and the chart are in the frame: they come when needed, and then leave."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clusterreel.render.parts.motion import during, lerp, smooth

_SLIDE = 0.7  # seconds
_LINGER = 2  # passages that a panel sits out sooner than leave and come back


class Panels(NamedTuple):
    """How far the column of panels has slid in, and how far each panel has slid into it."""

    side: float = 1.0
    code: float = 1.0
    chart: float = 1.0


class Need(NamedTuple):
    """What the passage that starts at this frame uses, and what its lesson insists on."""

    start: int
    code: bool
    chart: bool
    code_asked: bool | None = None
    chart_asked: bool | None = None


class _Slide(NamedTuple):
    start: int
    origin: Panels
    target: Panels


class PanelMoves:
    def __init__(self, needs: Sequence[Need], fps: int, frames: int) -> None:
        code = _stays([need.code for need in needs], (need.code_asked for need in needs), 0)
        chart = _stays([need.chart for need in needs], (need.chart_asked for need in needs), 1)
        self._length = max(_SLIDE * fps, 1)
        self._slides = [_Slide(-frames, Panels(0, 0, 0), Panels(0, 0, 0))]
        for need, *wanted in zip(needs, code, chart, strict=True):
            origin, last = self.at(need.start - 1), self._slides[-1].target
            target = Panels(1, *map(float, wanted)) if any(wanted) else last._replace(side=0)
            if target != last:
                origin = origin if origin.side else target._replace(side=0)
                self._slides.append(_Slide(need.start, origin, target))

    def at(self, frame: int) -> Panels:
        start, origin, target = self._slide(frame)
        t = smooth(during(frame + 1 - start, 0, self._length))
        if t == 1:
            return target
        return Panels(*(lerp(a, b, t) for a, b in zip(origin, target, strict=True)))

    def settled(self, frame: int) -> Panels:
        """Where the panels are heading, for a page that stands for this frame."""
        return self._slide(frame).target

    def _slide(self, frame: int) -> _Slide:
        return self._slides[max(bisect_right(self._slides, frame, key=lambda s: s.start) - 1, 0)]


def _stays(used: list[bool], asked: Iterable[bool | None], after: int) -> list[bool]:
    """A panel bridges short gaps between its uses, and stays for `after` passages past one."""
    present, last = [], -_LINGER - 2
    for at, insisted in enumerate(asked):
        last = at if used[at] else last
        is_bridged = any(used[at : last + _LINGER + 2]) if last >= 0 else False
        is_wanted = at - last <= after or is_bridged
        present.append(is_wanted if insisted is None else insisted)
        if insisted is False:  # having left, it waits until it is used again
            last = -_LINGER - 2
    return present

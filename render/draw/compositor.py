"""Redrawing only what changed. The pixels are always those of a frame painted from nothing."""

from collections.abc import Iterable
from typing import Any

from clusterreel.render.draw.color import Color
from clusterreel.render.draw.marks import Mark, Placed, flatten
from clusterreel.render.draw.painter import Box, PixelPainter

_SNAPSHOTS = 3


class Window:
    """A fixed part of the frame.

    Shapes that come first and have not changed since the last frame are restored from a snapshot,
    so a stage is quick when it lists what stands still before what moves.
    """

    def __init__(self, painter: PixelPainter, box: Box, background: Color) -> None:
        left, top, right, bottom = self.box = box
        self._painter, self._background = painter, background
        self._pixels = painter.words[top:bottom, left:right]
        self._shown: list[Placed] = []
        self._snapshots: list[tuple[int, Any]] = []  # the pixels after this many shapes

    def show(self, marks: Iterable[Mark]) -> bool:
        """Paint the marks, and say whether anything changed."""
        shapes, same = list(flatten(marks)), 0
        for new, old in zip(shapes, self._shown, strict=False):
            if not new.looks_like(old):
                break
            same += 1
        if same == len(shapes) == len(self._shown):
            return False
        self._shown = shapes
        self._snapshots = [shot for shot in self._snapshots if shot[0] <= same][-_SNAPSHOTS:]
        self._painter.confine(self.box)
        if self._snapshots:
            done, self._pixels[:] = self._snapshots[-1]
        else:
            done = 0
            self._painter.clear(self._background)
        for index in range(done, len(shapes)):
            if index == same > done:
                self._snapshots.append((index, self._pixels.copy()))
            self._painter.place(shapes[index])
        return True

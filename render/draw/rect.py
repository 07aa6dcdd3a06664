"""A rectangle, with y growing downwards."""

from typing import NamedTuple


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def cx(self) -> float:
        return self.x + self.width / 2

    @property
    def cy(self) -> float:
        return self.y + self.height / 2

    def inset(self, across: float, down: float | None = None) -> Rect:
        down = across if down is None else down
        return self.trim(left=across, top=down, right=across, bottom=down)

    def trim(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> Rect:
        width, height = self.width - left - right, self.height - top - bottom
        return Rect(self.x + left, self.y + top, width, height)

    def split_x(self, width: float, gap: float = 0) -> tuple[Rect, Rect]:
        """A left part of this width, and the rest."""
        return self._replace(width=width), self.trim(left=width + gap)

    def split_y(self, height: float, gap: float = 0) -> tuple[Rect, Rect]:
        """A top part of this height, and the rest."""
        return self._replace(height=height), self.trim(top=height + gap)

    def grid(self, columns: int, rows: int, gap: float = 0) -> list[Rect]:
        """Equal cells, row by row."""
        across, down = (self.width + gap) / columns, (self.height + gap) / rows
        return [
            Rect(self.x + column * across, self.y + row * down, across - gap, down - gap)
            for row in range(rows)
            for column in range(columns)
        ]

    def holds(self, other: Rect) -> bool:
        is_across = self.x <= other.x and other.right <= self.right
        return is_across and self.y <= other.y and other.bottom <= self.bottom

    def overlap(self, other: Rect) -> Rect:
        """The shared part, which has no area if there is none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(x, y, max(right - x, 0), max(bottom - y, 0))

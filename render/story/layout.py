"""Where the parts of the frame go, for any shape of frame and any parts hidden."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from clusterreel.render.draw.rect import Rect
from clusterreel.render.parts.motion import lerp
from clusterreel.render.story.panels import Panels

SHORT_SIDE = 1080
PADDING = 26  # inside a panel
_GAP = 24
_MOST_BESIDE, _MOST_BELOW = 8, 9  # rows of pseudocode in view, when it shares its room


@dataclass(frozen=True)
class Layout:
    """A hidden part is None. No two parts are closer than 16 units."""

    frame: Rect
    stage: Rect
    title: Rect | None = None
    rail: Rect | None = None
    code: Rect | None = None
    panel: Rect | None = None
    caption: Rect | None = None
    side: Rect | None = None  # the room of both panels, outside which they do not show

    @classmethod
    def of(
        cls, size: tuple[int, int], hide: Collection[str], code_lines: int, has_panel: bool
    ) -> Layout:
        unit = SHORT_SIDE / min(size)
        frame = Rect(0, 0, size[0] * unit, size[1] * unit)
        is_wide = frame.width >= 1.25 * frame.height
        body = frame.inset(72 if frame.width >= 1700 else 44, 40)
        title = rail = caption = None
        if "title" not in hide:
            title, rail, body = _header(body, is_wide)
        if "captions" not in hide:
            caption = Rect(body.x, frame.bottom - 124, body.width, 108)
            body = body.trim(bottom=body.bottom - caption.y + 16)
        code_lines *= "code" not in hide
        has_panel &= "chart" not in hide
        if not (code_lines or has_panel):
            return cls(frame, body, title, rail, caption=caption)
        stage, code, panel = (_beside if is_wide else _below)(body, code_lines, has_panel)
        side = body.trim(left=stage.width + _GAP) if is_wide else body.trim(top=stage.height + 16)
        return cls(frame, stage, title, rail, code, panel, caption, side)

    def slid(self, panels: Panels) -> Layout:
        """With the panels part of the way in. The stage takes the room that they leave."""
        if not self.side or panels == Panels():
            return self
        is_beside = self.side.x > self.stage.x

        def turned(rect: Rect) -> Rect:
            """A row of panels below the stage is a column beside it, with x and y swapped."""
            return rect if is_beside else Rect(rect.y, rect.x, rect.height, rect.width)

        stage, side = turned(self.stage), turned(self.side)
        shift = (1 - panels.side) * (side.right - stage.right)
        column = side._replace(x=side.x + shift)
        code, panel = column if self.code else None, column if self.panel else None
        if self.code and self.panel:
            upper, lower = turned(self.code), turned(self.panel)
            gap = lower.y - upper.bottom
            edge = lerp(side.bottom, upper.bottom, panels.chart)
            edge -= (1 - panels.code) * (upper.height + gap)
            top = min(side.y, edge - upper.height)
            code = column._replace(y=top, height=edge - top) if panels.code else None
            height = max(side.bottom - edge - gap, lower.height)
            panel = column._replace(y=edge + gap, height=height) if panels.chart else None
        return replace(
            self,
            stage=turned(stage.trim(right=-shift)),
            code=turned(code) if code and panels.side else None,
            panel=turned(panel) if panel and panels.side else None,
        )


def _header(body: Rect, is_wide: bool) -> tuple[Rect, Rect, Rect]:
    if is_wide:
        header, body = body.split_y(108, 20)
        title, rail = header.split_x(header.width - min(0.5 * header.width, 820) - 32, 32)
        return title, rail.trim(top=22), body
    title, body = body.trim(top=-16).split_y(96, 16)
    rail, body = body.split_y(48, 16)
    return title, rail, body


def _beside(body: Rect, lines: int, has_panel: bool) -> tuple[Rect, Rect | None, Rect | None]:
    stage, side = body.split_x(body.width - (548 if body.width >= 1600 else 476) - _GAP, _GAP)
    height = min(lines, _MOST_BESIDE) * (52 if lines <= 5 else 44) + 36
    code, panel = side.split_y(height, _GAP) if has_panel else (side, side)
    return stage, code if lines else None, (panel if lines else side) if has_panel else None


def _below(body: Rect, lines: int, has_panel: bool) -> tuple[Rect, Rect | None, Rect | None]:
    height = max(0.3 * body.height, 240 * has_panel, min(lines, _MOST_BELOW) * 31 + 24)
    stage, row = body.split_y(body.height - height - 16, 16)
    if lines and has_panel:
        return (stage, *row.split_x((row.width - 16) / 2, 16))
    return stage, row if lines else None, row if has_panel else None

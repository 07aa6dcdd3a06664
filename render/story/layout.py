"""Where the parts of the frame go, for any shape of frame and any parts hidden."""

from collections.abc import Collection
from dataclasses import dataclass

from clusterreel.render.draw.rect import Rect

SHORT_SIDE = 1080
PADDING = 26  # inside a panel
_GAP = 24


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
        return cls(frame, stage, title, rail, code, panel, caption)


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
    code, panel = side.split_y(lines * (52 if lines <= 5 else 44) + 36, _GAP)
    return stage, code if lines else None, (panel if lines else side) if has_panel else None


def _below(body: Rect, lines: int, has_panel: bool) -> tuple[Rect, Rect | None, Rect | None]:
    height = max(0.3 * body.height, 240 * has_panel, lines * 31 + 24)
    stage, row = body.split_y(body.height - height - 16, 16)
    if lines and has_panel:
        return (stage, *row.split_x((row.width - 16) / 2, 16))
    return stage, row if lines else None, row if has_panel else None

"""What the kit draws over any scatter plot: a close-up of one case, or a worksheet beside it."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.marks import Group, Mark, Rects, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.parts import camera, case, worksheet
from clusterreel.render.parts.case import Case
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.view import View
from clusterreel.render.story.shot import BaseShot

_LOCATOR = 250, 190
_LOCATED_ZOOM = 1.05

type Layers = tuple[list[Mark], list[Mark]]  # under the badges, and over them


def seen(shot: BaseShot, plot: Plot) -> Plot:
    """The plot as the camera sees it."""
    if not (shot.case and shot.closer) or plot.style.compact:
        return plot
    return _closer(plot, shot.case, shot.closer, shot.unscaled)


def close_up(shot: BaseShot, plot: Plot, whole: Plot, badges: Sequence[Mark]) -> Layers:
    """A figure has the subject and its lines, but no card and no locator."""
    worked, style = shot.case, plot.style
    if not (worked and shot.closer) or style.compact:
        return [], []
    box, area = case.card_box(worked, plot.rect, style)
    area = plot.rect if style.page else area
    lines, numbers = (
        ([], [])
        if not shot.card
        else case.measured(worked, plot, area, _boxes(badges), shot.worked, shot.decided)
    )
    under: list[Mark] = []
    if len(worked.subject):
        lit = plot.clipped(case.subject(worked, plot, shot.decided), shot.closer)
        under = [camera.veil(plot, shot.closer), plot.clipped(lines, shot.card), lit]
    over: list[Mark] = [Group(numbers, shot.card)]
    if style.page:
        return under, over
    over.append(Group(case.card(worked, box, style, shot.worked, shot.decided), shot.card))
    inset = Rect(box.right - _LOCATOR[0], plot.rect.bottom - 24 - _LOCATOR[1], *_LOCATOR)
    has_room = inset.y >= box.bottom + 12 and inset.x >= area.right
    if has_room and (_closer(whole, worked, 1, 0).scale / whole.scale).max() > _LOCATED_ZOOM:
        over.append(camera.locator(plot, inset, shot.closer))
    return under, over


def uncovered(shot: BaseShot, plot: Plot, xy: Floats) -> Floats:
    """How much shows of badges at these places: one under the card is out of the picture."""
    if not shot.case or plot.style.page or plot.style.compact:
        return np.ones(len(xy))
    box = case.card_box(shot.case, plot.rect, plot.style)[0].inset(-24)
    is_under = ((xy > box[:2]) & (xy < (box.right, box.bottom))).all(axis=1)
    return np.asarray(1 - shot.card * is_under)


def blackboard(shot: BaseShot, plot: Plot, rect: Rect, badges: list[Mark]) -> Layers:
    sheet, style = shot.sheet, plot.style
    if not (sheet and shot.sheet_in) or style.page or style.compact:
        return [], []
    clear = _boxes(badges)
    names = Group(worksheet.point_names(sheet, plot, clear), during(shot.sheet_in, 0.9, 1))
    table = worksheet.table(sheet, worksheet.split(rect, shot.sheet_in)[1], style, shot.filled)
    pointers = plot.clipped(worksheet.pointers(sheet, plot, shot.filled), shot.sheet_in)
    return [pointers], [names, Group(table, clip=rect)]


def _boxes(badges: Sequence[Mark]) -> list[Rect]:
    shapes = (placed.shape for placed in flatten(badges))
    return [Rect(*shape.boxes[0]) for shape in shapes if isinstance(shape, Rects)]


@remembered
def _closer(plot: Plot, worked: Case, t: float, unscaled: float) -> Plot:
    area = plot.rect if plot.style.page else case.card_box(worked, plot.rect, plot.style)[1]
    near = camera.closer(plot, _framed(worked, plot.view), area, t, worked.closest)
    return camera.in_own_units(near, unscaled)


@remembered
def _framed(worked: Case, view: View) -> Floats:
    return worked.places(view.xy)

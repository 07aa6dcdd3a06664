"""Checks that every lesson's film must pass, made on its marks."""

from copy import copy
from itertools import combinations, pairwise
from types import SimpleNamespace

import numpy as np

from clusterreel.render.draw.color import READABLE, contrast, mix
from clusterreel.render.draw.marks import Rects, Text, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.film.film import Film
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.story.pacing import CHARACTERS_A_SECOND

SHAPES = [(1920, 1080), (1440, 1080), (1080, 1080)]


def film_of(run, **settings):
    return Film(run, FilmSettings(**settings))


def captions(film):
    """Every caption of the script, shown or not."""
    return [passage.caption for passage in film.story.script.passages if passage.caption]


def said(film, phrase):
    return any(phrase in caption for caption in captions(film))


def key_frames(film):
    """The frames where the picture rests: each still, and the end of each caption."""
    ends = {max(span.end - film.fps // 3, span.start) for span in film.timeline.captions}
    return sorted(ends | {still.frame for still in film.timeline.stills.values()} | {0})


def text_faults(marks, frame, style):
    """Text that is too small, clipped, too faint against its ground, or on other text."""
    faults, seen, grounds = [], [], []
    for shape, alpha, clip, _ in flatten(marks):
        if isinstance(shape, Rects) and not shape.ring and len(shape.boxes):
            colors = np.reshape(shape.color, (-1, 4))
            colors = colors if shape.pick is None else colors[shape.pick]
            boxes = np.reshape(shape.boxes, (-1, 4))
            grounds.append((boxes, np.broadcast_to(colors, boxes.shape), alpha))
        if not isinstance(shape, Text) or not shape.text.strip() or alpha * shape.color[3] < 0.3:
            continue
        box = style.typeface.bounds(shape)
        inside = box.overlap(frame).overlap(clip or frame)
        if shape.size < SMALLEST:
            faults.append(f"{shape.text!r} is only {shape.size:.1f} units")
        if inside.width < box.width - 1 or inside.height < box.height - 1:
            faults.append(f"{shape.text!r} is clipped")
        ratio = contrast(shape.color, _ground(box, grounds, style.theme.background))
        if alpha * shape.color[3] > 0.99 and ratio < READABLE:
            faults.append(f"{shape.text!r} has a contrast of {ratio:.1f}")
        seen.append((shape.text, box))
    for (one, a), (other, b) in combinations(seen, 2):
        if min(a.right, b.right) - max(a.x, b.x) > 1 and a.overlap(b).height > 1:
            faults.append(f"{one!r} overlaps {other!r}")
    return faults


def _ground(box, grounds, color):
    for boxes, colors, alpha in grounds:
        offset = (box.cx, box.cy) - boxes[:, :2]
        for row in np.flatnonzero(((offset >= 0) & (offset <= boxes[:, 2:])).all(axis=1)):
            color = mix(color, (*colors[row, :3], 1), colors[row, 3] * alpha)
    return color


def assert_well_laid_out(film):
    for index in key_frames(film):
        faults = text_faults(film.marks(index), film.layout.frame, film.style)
        assert not faults, f"frame {index}: {faults[:5]}"


def assert_fit_for_a_page(film):
    """Each still at 85 x 60 mm with 8 pt text."""
    page, style = Rect(0, 0, 723, 510), film.style.on_paper()
    for name, still in film.timeline.stills.items():
        faults = text_faults(film.stage.show(still.shot, page.inset(8), style), page, style)
        assert not faults, f"{name}: {faults[:5]}"


def moving_share(film):
    shots = [film.timeline.shot(index) for index in range(film.frames)]
    return np.mean([before != after for before, after in pairwise(shots)])


def assert_well_paced(film):
    timeline = film.timeline
    for span in timeline.captions:
        assert (span.end - span.start) / film.fps >= len(span.text) / CHARACTERS_A_SECOND, span
    if film.settings.duration is None:
        assert film.frames / film.fps >= 30
        assert [span.text for span in timeline.captions] == captions(film)
        assert {span.key for span in timeline.captions} == {c.key for c in timeline.chapters}
        assert moving_share(film) >= 0.5


def assert_no_jumps(film, limit=0.012):
    """Where one beat hands over to the next, the stage and panel change by little.

    The panels slide on their own clock, across such handovers, so they are held for the comparison.
    """
    small = film.resized((480, 270))
    small.timeline = copy(film.timeline)
    painter, shots = small.painter(), [small.timeline.shot(i) for i in range(small.frames)]
    moving = [
        [
            name
            for name in vars(after)
            if name != "glide" and getattr(before, name) != getattr(after, name)
        ]
        for before, after in pairwise(shots)
    ]
    for index in range(1, len(moving)):
        if moving[index] != moving[index - 1]:
            held = film.timeline.panels.at(index)
            small.timeline.panels = SimpleNamespace(at=lambda _, held=held: held)
            painter.show(index)
            before = painter.pixels.astype(np.int16)
            painter.show(index + 1)
            change = np.abs(painter.pixels - before)[40:235, :, :3].mean() / 255
            assert change < limit, f"frame {index + 1} jumps by {change:.3f}: {moving[index]}"

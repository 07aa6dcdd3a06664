"""The condensed tree beside the points: it grows as the edges drop, and is then judged."""

from functools import partial

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Rects, Segments, Text
from clusterreel.render.lessons.hdbscan.analysis import Analysis, Duel
from clusterreel.render.lessons.hdbscan.shot import Shot
from clusterreel.render.look.style import BODY, SMALL, SMALLEST
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.motion import lerp
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import log_ticks, ticks, widest
from clusterreel.render.story.cases import alike
from clusterreel.render.story.kit import Rect, Style
from clusterreel.words import Words

_HEAD, _FOOT = 92, 52
_BUD = 14
_MOST_NAMED = 12


def scores_of(duel: Duel, words: Words) -> list[str]:
    """The branch's score, its parts', and their sum, which adds up as it is written."""
    texts = alike(np.array([duel.score, *duel.scores, sum(duel.scores)]), words)
    if 1e-3 <= (largest := max(duel.score, sum(duel.scores))) < 1e7:
        first_digits = np.floor(np.log10([largest, max(duel.losing, largest / 1000)]))
        decimals = int(max(2 - first_digits[0], 1 - first_digits[1], 0))
        score, first, second = (round(value, decimals) for value in (duel.score, *duel.scores))
        texts = [words.fixed(value, decimals) for value in (score, first, second, first + second)]
    return texts


def tree_panel(analysis: Analysis, shot: Shot, colors: Floats, box: Rect, style: Style) -> Mark:
    """`colors` has a row for each branch."""
    theme, branches = style.theme, analysis.branches
    inside = box.trim(left=12) if style.page else box.inset(24, 16)
    head = _HEAD * (not style.page or bool(shot.weighed)) + 12
    area, marks = _axis(analysis, inside.trim(top=head, bottom=_FOOT), shot.foot, style)
    marks.insert(0, Rects([box], theme.panel, radius=CORNER))
    y = area.y + area.height * min(_depth(analysis, shot.dropped) / shot.foot, 1)
    size, corner = np.array([area.width, area.height / shot.foot]), np.array(area[:2])
    forks, grown = list[Mark](), list[Mark]()
    for shape in branches.shapes:
        age = shot.dropped - len(analysis.lengths) + 1 + analysis.tree.born[shape.branch]
        if age <= 0:
            continue
        color: Color = tuple(colors[shape.branch].tolist())
        fork = np.array([(shape.parent_x, shape.top), (shape.x, shape.top)]) * size + corner
        outline = shape.outline * size + corner
        # A new branch has no length yet, so it shows as a bud.
        outline[:, 1] = np.minimum(outline[:, 1], max(y, fork[0, 1] + _BUD * min(age, 1)))
        forks.append(Path(fork, theme.grid, 2))
        grown.append(Path(outline, fill=color))
    marks += [*forks, *grown]
    if shot.dropped < len(analysis.lengths):
        marks.append(Path([(area.x, y), (area.right, y)], theme.accent, 2.5, dash=(8, 7)))
    if shot.chosen and analysis.chosen.sum() <= _MOST_NAMED:
        marks.append(_names(analysis, area, style, shot.chosen))
    if not style.page:
        marks.append(Group(_heading(analysis, shot, inside, style), max(1 - 2 * shot.weighed, 0)))
    if shot.weighed > 0.5:
        duel = _duel(analysis, shot, inside, style)
        marks.append(Group(duel, 2 * shot.weighed - 1))
    return Group(marks)


def _depth(analysis: Analysis, dropped: float) -> float:
    lengths, whole = analysis.lengths[::-1], int(dropped)
    after = analysis.branches.depth(lengths[whole]) if whole < len(lengths) else 1.0
    before = analysis.branches.depth(lengths[whole - 1]) if whole else 0.8 * after
    return lerp(before, after, dropped - whole)


def _axis(analysis: Analysis, rect: Rect, foot: float, style: Style) -> tuple[Rect, list[Mark]]:
    theme, words, axis = style.theme, style.words, analysis.branches.axis
    low, high, is_log = axis
    at_most = partial(log_ticks if is_log else ticks, low, most=int(rect.height / 90), words=words)
    room = max(widest(at_most(high), style), 44)
    found = at_most(low * (high / low) ** foot if is_log else high * foot)
    found = [tick for tick in found if widest([tick], style) <= room + 10]
    area = rect.trim(left=room + 50)
    ys = area.y + area.height / foot * axis.share([tick.value for tick in found])
    starts, ends = (np.column_stack([np.full(len(ys), x), ys]) for x in (area.x, area.right))
    name = Text(words("hdbscan.tree.axis"), rect.x + 11, area.cy, SMALLEST, theme.muted, "middle")
    marks: list[Mark] = [Segments(starts, ends, 1.2, theme.grid)]
    marks.append(fitted(name._replace(upright=False), area.height + _FOOT, style))
    for tick, y in zip(found, ys.tolist(), strict=True):
        marks.append(Text(tick.label, area.x - 12, y, SMALLEST, theme.muted, "end"))
    return area, marks


def _heading(analysis: Analysis, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
    theme, words, lengths = style.theme, style.words, analysis.lengths
    title = words("hdbscan.tree.title")
    if 1 <= shot.dropped < len(lengths):
        title = words("hdbscan.tree.dropping", length=lengths[-int(shot.dropped)])
    drawn, count = len(analysis.branches.shapes), analysis.branches.count
    note = words(f"hdbscan.tree.{'some' if drawn < count else 'width'}", drawn=drawn, count=count)
    lines = (
        Text(title, rect.x, rect.y + 20, BODY, theme.ink, weight=BOLD),
        Text(note, rect.x, rect.y + 58, SMALL, theme.muted),
    )
    return [fitted(line, rect.width, style) for line in lines]


def _duel(analysis: Analysis, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
    """Two bars: the branch's score, and its parts' end to end."""
    theme, words, duel = style.theme, style.words, analysis.duels[shot.duel]
    score, first, second, total = scores_of(duel, words)
    texts = (
        words("hdbscan.tree.whole", score=score),
        words("hdbscan.tree.parts", first=first, second=second, sum=total),
    )
    rows = [(duel.branch, duel.score)], list(zip(duel.parts, duel.scores, strict=True))
    needed = max(style.typeface.width(text, BODY, BOLD) for text in texts) + 16
    left = rect.x + min(needed, 0.75 * rect.width)
    unit, marks = (rect.right - left) / max(duel.score, sum(duel.scores)), list[Mark]()
    for line, (text, row) in enumerate(zip(texts, rows, strict=True)):
        x, y, has_won = left, rect.y + 20 + 42 * line, duel.stays_whole != line
        ink = theme.ink if shot.won < 0.5 else theme.accent if has_won else theme.muted
        marks.append(fitted(Text(text, rect.x, y, BODY, ink, weight=BOLD), left - rect.x, style))
        for branch, value in row:
            color = fade(style.color(analysis.tints[branch]), 1 - 0.6 * shot.won * (not has_won))
            marks.append(Rects([Rect(x, y - 12, max(unit * value - 2, 1), 24)], color, radius=3))
            x += unit * value
    return marks


def _names(analysis: Analysis, area: Rect, style: Style, alpha: float) -> Mark:
    """Each badge hangs under its cluster's lowest branch."""
    tips: dict[int, tuple[float, float]] = {}
    for shape in sorted(analysis.branches.shapes, key=lambda shape: shape.bottom):
        tips[int(analysis.owners[shape.branch])] = shape.x, shape.bottom
    tips.pop(-1, None)
    if not tips:
        return Group([])
    xy = np.array(list(tips.values())) * area[2:] + (area.x, area.y + 28)
    return Group(badges(xy, list(tips), area.trim(bottom=-_FOOT), style), alpha)

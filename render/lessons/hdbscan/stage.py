"""The picture of the HDBSCAN film."""

from dataclasses import replace

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade, mix
from clusterreel.render.draw.marks import Dots, Group, Mark, Segments
from clusterreel.render.lessons.hdbscan.analysis import SHADES, Analysis
from clusterreel.render.lessons.hdbscan.shot import Shot
from clusterreel.render.lessons.hdbscan.tree_panel import tree_panel
from clusterreel.render.parts import worksheet
from clusterreel.render.parts.kinds import crosses, hollow
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.outlines import neighbourhoods
from clusterreel.render.story.kit import Entry, Names, Plot, Reading, Rect, Run, ScatterStage, Style
from clusterreel.render.story.reach import circles

_DIM = 0.25  # of a branch that is not the subject, or was not chosen
_MOST_SIGNED = 5_000  # in more points than this, those that have fallen out are only dim
_MOST_NAMED = 26


class HdbscanStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self._middles = analysis.view.middles(run.result.clusters)

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        marks = super().draw(shot, rect, style)
        if not shot.tree or style.compact:
            return marks
        box, colors = _split(rect, shot.tree, style)[1], self._branch_colors(shot, style)
        return [*marks, Group([tree_panel(self.analysis, shot, colors, box, style)], clip=rect)]

    def room(self, shot: Shot, rect: Rect, style: Style) -> Rect:
        if shot.tree and not style.compact:
            return _split(rect, shot.tree, style)[0]
        return super().room(shot, rect, style)

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        marks: list[Mark] = []
        if shot.widened and shot.cores:
            marks.append(plot.clipped(self._circles(shot.widened, plot), shot.cores))
        if shot.spanned > shot.dropped:
            marks.append(plot.clipped(self._edges(shot, plot)))
        if shot.mark:
            ends = plot.xy[self.analysis.ends[shot.marked - len(self.analysis.lengths)]]
            accent = plot.style.theme.accent
            lit = [Segments(ends[:1], ends[1:], 6, accent)]
            rings = Dots(ends, plot.radius + 9, accent, ring=3)
            marks.append(plot.clipped([*lit, rings], shot.mark))
        if not (shot.dropped or shot.chosen or shot.noise):
            return [*marks, self._shaded(shot.widened * shot.cores, plot)]
        return [*marks, plot.clipped(self._points(shot, plot))]

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        if (sheet := shot.sheet) and not (sheet.points or plot.style.page or plot.style.compact):
            # The table of edges names its points, but has no row for each.
            rows = range(len(plot.xy))
            named = replace(
                sheet, rows=[[Entry(plot.style.row_name(i))] for i in rows], points=rows
            )
            return [Group(worksheet.point_names(named, plot, ()), during(shot.sheet_in, 0.9, 1))]
        return circles(shot, plot)

    def names(self, shot: Shot, plot: Plot) -> Names | None:
        if not (shot.chosen and 0 < len(self.sizes) <= _MOST_NAMED):
            return None
        return Names(plot.to_screen(self._middles), range(len(self.sizes)), opacity=shot.chosen)

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        curve, lengths = self.analysis.curve, self.analysis.lengths
        if shot.spanned < 1:
            return Reading(curve, -1)
        upto = (shot.spanned - 1) / max(len(lengths) - 1, 1) * (len(curve.y) - 1)
        return Reading(curve, upto, style.words.number(lengths[int(shot.spanned) - 1]))

    def _circles(self, widened: float, plot: Plot) -> list[Mark]:
        rows, accent = self.analysis.circled, plot.style.theme.accent
        xy, radii = plot.xy[rows], widened * self.analysis.cores[rows]
        ink = fade(accent, min(max(4 / max(len(rows), 1) ** 0.5, 0.3), 0.7))
        if plot.equal:
            return [Dots(xy, radii * abs(plot.scale[0]), ink, ring=1.6)] if len(rows) else []
        reaches = radii[:, None] * np.abs(plot.scale)
        return [neighbourhoods(xy[[i]], reach, ink, plot, 1.6) for i, reach in enumerate(reaches)]

    def _shaded(self, strength: float, plot: Plot) -> Mark:
        """The most crowded points glow."""
        theme = plot.style.theme
        if not strength:
            return plot.dots(theme.neutral)
        shares = np.linspace(strength, 0, SHADES).tolist()
        table = np.array([mix(theme.neutral, theme.accent, share) for share in shares])
        return plot.dots(table, self.analysis.shades)

    def _edges(self, shot: Shot, plot: Plot) -> list[Mark]:
        """The last one that shows is on its way in, or out."""
        analysis, style = self.analysis, plot.style
        present = max(shot.spanned - shot.dropped - analysis.hidden_edges, 0)
        count, (start, end) = int(present), self._edge_ends(plot)
        width, ink = min(max(0.36 * plot.radius, 1), 3), fade(style.theme.ink, 0.7)
        tip = lerp(start[count : count + 1], end[count : count + 1], present - count)
        return [
            Segments(start[:count], end[:count], width, ink),
            Segments(start[count : count + 1], tip, width, fade(ink, min(4 * (present % 1), 1))),
        ]

    @remembered
    def _edge_ends(self, plot: Plot) -> tuple[Floats, Floats]:
        return plot.xy[self.analysis.ends[:, 0]], plot.xy[self.analysis.ends[:, 1]]

    def _points(self, shot: Shot, plot: Plot) -> list[Mark]:
        """Each wears the colour of its last branch's living ancestor, until it falls out."""
        style, edges = plot.style, len(self.analysis.lengths)
        if shot.dropped >= edges:
            return self._judged(shot, plot)
        before, after, t = between(shot.dropped, edges + 1)
        plain = _fallen(plot)
        if len(plot.xy) > _MOST_SIGNED:
            table, picks = self._worn(edges - before, plain, style)
            return [Group([Dots(plot.xy, plot.radius, table, picks)], plot.opacity)]
        ends = (self._worn(edges - dropped, fade(plain, 0), style) for dropped in (before, after))
        old, new = (table[picks] for table, picks in ends)
        colors = lerp(old, new, t)
        out, held = colors[:, 3] < 1, colors[:, 3] > 0
        faded = np.column_stack(
            [np.tile(plain[:3], (len(colors), 1)), plain[3] * (1 - colors[:, 3])]
        )
        dots = Dots(plot.xy[held], plot.radius, colors[held])
        return [hollow(plot.xy[out], plot.radius, faded[out]), Group([dots], plot.opacity)]

    @remembered
    def _worn(self, edges: int, fallen: Color, style: Style) -> tuple[Floats, Ints]:
        """A table of colours and each point's row of it, while this many edges are left."""
        tree = self.analysis.tree
        tints = self.analysis.tints[tree.owners(tree.born >= edges)]
        table = np.vstack([fallen, style.table[style.pick(tints)]])
        return table, (tree.homes + 1) * (tree.falls < edges)

    def _judged(self, shot: Shot, plot: Plot) -> list[Mark]:
        """All have fallen out, and come back with the branches that are weighed or chosen."""
        analysis, style, plain = self.analysis, plot.style, _fallen(plot)
        homes, table = analysis.tree.homes, style.table[style.pick(analysis.tints)]
        table[:, 3] = shot.recalled * (analysis.tree.parents >= 0)
        if shot.weighed:
            table = lerp(table, self._weighed(shot, style, merged=shot.won), shot.weighed)
        final = style.table[style.pick(analysis.owners)]
        final[:, 3] = analysis.owners >= 0
        table = lerp(table, final, shot.chosen)
        noise, members = self._noise_and_members(plot)
        marks: list[Mark] = [
            Group([hollow(members, plot.radius, plain)], 1 - shot.chosen),
            Group([hollow(noise, plot.radius, plain)], 1 - shot.noise),
            Group([crosses(noise, plot.radius, fade(style.theme.ink, plain[3]))], shot.noise),
        ]
        if shot.chosen or shot.recalled:
            marks.append(Group([Dots(plot.xy, plot.radius, table, homes)], plot.opacity))
        return marks

    @remembered
    def _noise_and_members(self, plot: Plot) -> tuple[Floats, Floats]:
        is_noise = (self.analysis.owners < 0)[self.analysis.tree.homes]
        return plot.xy[is_noise], plot.xy[~is_noise]

    def _weighed(self, shot: Shot, style: Style, merged: float = 0) -> Floats:
        """Each branch's colour in a duel, or none. Twigs go with their part."""
        analysis, duel = self.analysis, self.analysis.duels[shot.duel]
        is_in = np.isin(np.arange(len(analysis.tints)), [duel.branch, *duel.parts])
        sides = analysis.tree.owners(is_in)
        has_lost = (sides == duel.branch) != duel.stays_whole
        colors = style.table[style.pick(analysis.tints[sides])]
        colors[:, 3] = 1 - 0.55 * shot.won * has_lost
        whole = np.array(style.color(analysis.tints[duel.branch]))
        colors = lerp(colors, whole, merged * duel.stays_whole)
        colors[sides < 0] = fade(style.theme.neutral, 0)
        return colors

    def _branch_colors(self, shot: Shot, style: Style) -> Floats:
        analysis = self.analysis
        own = style.table[style.pick(analysis.tints)]
        if shot.weighed:
            colors = self._weighed(shot, style)
            colors[:, 3] = np.maximum(colors[:, 3], _DIM)
            return lerp(own, colors, shot.weighed)
        colors = style.table[style.pick(analysis.owners)]
        colors[~analysis.chosen, 3] = _DIM * (1 + (analysis.owners >= 0))[~analysis.chosen]
        return lerp(own, colors, shot.chosen)


def _fallen(plot: Plot) -> Color:
    return fade(plot.style.theme.neutral, 0.8 if plot.radius >= 2.4 else 0.35)


def _split(rect: Rect, t: float, style: Style) -> tuple[Rect, Rect]:
    """The room of the points, and the place of the tree."""
    return rect.split_x(0.54 * rect.width, 8) if style.page else worksheet.split(rect, t)

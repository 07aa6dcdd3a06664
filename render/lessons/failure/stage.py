"""A tile for each run, and one for the test against noise."""

from collections.abc import Hashable

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.failure import KMEANS
from clusterreel.render.draw.marks import BOLD, Group, Mark, Rects, Text
from clusterreel.render.lessons.failure.analysis import Analysis
from clusterreel.render.lessons.failure.model import ModelTile, Seen
from clusterreel.render.lessons.failure.shot import TEST, Shot
from clusterreel.render.look.style import BODY, SMALLEST
from clusterreel.render.parts.motion import during, smooth
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Rect, Style
from clusterreel.render.story.tiles import GAP, Heading, TiledStage

_FINISHED = Shot(seeded=1, progress=1, named=1, model=1, judged=1)
_TALLEST_ROW, _LABELLED_ROW = 130, 54


class FailureStage(TiledStage[Shot]):
    def __init__(self, study: Study, analysis: Analysis) -> None:
        self.analysis, self._is_tour = analysis, study.result.tour
        self.view = None if self._is_tour else analysis[KMEANS].view
        self._tiles = {name: ModelTile(study[name], entry) for name, entry in analysis.items()}
        self._bars = [
            (f"{name.partition('_')[0]}_{key}", test[key])
            for name, test in study.result.noise_tests.items()
            for key in ("left", "left_in_noise")
        ]

    def cells(self, tiles: tuple[Hashable, ...], rect: Rect) -> list[Rect]:
        if len(tiles) == 8:  # each cure under its fault
            return rect.grid(4, 2, GAP * 0.6)
        return super().cells(tiles, rect)

    def counterparts(self, tile: str) -> tuple[int, ...] | None:
        return None if tile == TEST else self.analysis[tile].counterparts

    def heading(self, tile: str, shot: Shot, style: Style) -> Heading:
        words, is_summary = style.words, shot.summary and tile in shot.tiles
        if tile == TEST:
            return Heading(
                words("failure.tile.test"), words("failure.tile.left") * (not is_summary)
            )
        entry, state, fault = self.analysis[tile], self._state(tile, shot), tile.partition("_")[0]
        title = words(f"failure.tile.{entry.kind}")
        if entry.kind == KMEANS and is_summary:
            title = words(f"failure.chapter.{fault}")
        elif entry.kind == KMEANS and not (state.seeded and self._is_judged(tile)):
            title = words(f"failure.tile.{fault if self._is_tour else 'data'}")
        if not self._is_judged(tile):
            return Heading(title)
        key = "cut" if entry.wrong is None else "misplaced"
        return Heading(title, words(f"failure.tile.{key}", count=entry.faults), state.judged)

    def tile(self, tile: str, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if tile == TEST:
            return self._test(shot.bars, rect, style)
        seen = shot.part(lambda each: self._seen(tile, each), shot.tiles == (tile,))
        return self._tiles[tile].draw(seen, rect, style)

    def _state(self, tile: str, shot: Shot) -> Shot:
        turn = list(self.analysis).index(tile)
        return shot if turn == shot.turn else _FINISHED if turn < shot.turn else Shot()

    def _is_judged(self, tile: str) -> bool:
        return not (self._is_tour and tile.startswith(("absent", "present")))

    def _seen(self, tile: str, shot: Shot) -> Seen:
        state = self._state(tile, shot)
        judged = state.judged * self._is_judged(tile)
        return Seen(
            seeded=state.seeded,
            progress=state.progress,
            named=state.named,
            ringed=judged,
            model=state.model,
            balls=shot.balls * (self.analysis[tile].kind == KMEANS and bool(state.named)),
            spokes=shot.spokes * state.named,
            cut=judged * (1 - shot.spokes),
            links=shot.links,
        )

    def _test(self, drawn: float, rect: Rect, style: Style) -> list[Mark]:
        """A pair of bars for each set: the spread that its clusters leave, and that in noise."""
        theme, words, count = style.theme, style.words, len(self._bars)
        area = rect.inset(min(0.05 * rect.width, 36), min(0.04 * rect.height, 20))
        area = area.inset(0, max(area.height - _TALLEST_ROW * count, 0) / 2)
        longest = max(share for _, share in self._bars) or 1
        marks: list[Mark] = [Rects([rect], theme.panel, radius=CORNER)]
        for index, row in enumerate(area.grid(1, count)):
            (key, share), t = self._bars[index], during(drawn, index, index + 1)
            size = BODY if row.height > 100 and row.width > 400 else SMALLEST
            is_labelled, is_noise = row.height >= _LABELLED_ROW, index % 2
            row = row.trim(
                top=(size + 12) * is_labelled - 0.12 * row.height * is_noise * (size > SMALLEST)
            )
            bar = row._replace(height=min(0.7 * row.height, 44))
            text = words.percent(round(share, 3))
            room = row.width - style.typeface.width("88.8%", size, BOLD) - 12
            bar = bar._replace(width=max(room, 0) * share / longest * smooth(t))
            own: list[Mark] = [Rects([bar], theme.muted if is_noise else theme.accent, radius=4)]
            if is_labelled:
                name = "noise" if is_noise else key.partition("_")[0]
                label = Text(
                    words(f"failure.bar.{name}"), row.x, row.y - size * 0.7, size, theme.ink
                )
                value = Text(text, bar.right + 10, bar.cy, size, theme.ink, weight=BOLD)
                own += [fitted(label, row.width, style), Group([value], during(t, 0.7, 1))]
            marks.append(Group(own, during(t, 0, 0.3)))
        return marks

"""Where the run's steps, the chapters and the captions lie in the video."""

from numbers import Real
from typing import Any, NamedTuple

from clusterreel.nouns import capitalized
from clusterreel.render.film.film import Film
from clusterreel.render.report.sampling import spread
from clusterreel.render.story.timeline import Span

_MOST_STOPS = 500
_MOST_ROWS = 60
_MOST_STATISTICS = 12
_LONGEST_CELL = 60


class Cue(NamedTuple):
    text: str
    time: float
    clock: str


class Steps(NamedTuple):
    headers: list[str]
    rows: list[tuple[Cue | None, list[str]]]  # a cue only where the film shows that very step
    total: int


class Playback:
    def __init__(self, film: Film) -> None:
        self._film, self._words = film, film.style.words
        stops = spread(film.timeline.stops_on_screen(), _MOST_STOPS)
        self._steps = {stop.frame: stop.step for stop in stops}
        self._frames = {stop.step: stop.frame for stop in reversed(stops)}
        self._shown = sorted(self._frames)
        self._counts = {
            step: (chart.x_label, x)
            for chart in reversed(film.section.charts)
            if chart.steps is not None
            for step, x in zip(chart.steps.tolist(), chart.x.tolist(), strict=True)
            if step in self._frames and x == int(x)
        }

    def time_of(self, step: int) -> float | None:
        """When the film shows this very step, if it does."""
        return self._cue("", self._frames[step]).time if step in self._frames else None

    def stops(self) -> list[Cue]:
        """Where the step keys land: on the steps, and on the pauses between them."""
        timeline, steps = self._film.timeline, self._steps
        pauses = spread([pause.frame for pause in timeline.pauses], _MOST_STOPS)
        return [
            self._step_cue(steps[frame], frame)
            if frame in steps
            else self._cue(timeline.chapters[timeline.at(frame).chapter].text, frame)
            for frame in sorted({*steps, *pauses})
        ]

    def chapters(self) -> list[tuple[Cue, list[Cue]]]:
        """Each chapter with its captions."""
        timeline = self._film.timeline

        def cue(span: Span) -> Cue:
            return self._cue(span.text, min(timeline.legible(span.start), span.end - 1))

        def captions(chapter: Span) -> list[Cue]:
            inside = (s for s in timeline.captions if chapter.start <= s.start < chapter.end)
            return [cue(span) for span in inside]

        return [(cue(span), captions(span)) for span in timeline.chapters]

    def steps(self) -> Steps:
        """Every step of a short run. Of a long one, its ends and some that the film shows."""
        steps, words = self._film.run.steps, self._words
        chosen = list(range(len(steps)))
        if len(chosen) > _MOST_ROWS:
            ends = {*chosen[:8], *chosen[-8:]}
            middle = self._shown if len(self._shown) >= 16 else chosen
            chosen = sorted(ends.union(spread(middle, _MOST_ROWS - len(ends))))
        names = list(dict.fromkeys(name for i in chosen for name in steps[i].stats))
        names = names[:_MOST_STATISTICS]
        rows = []
        for i in chosen:
            cue = self._step_cue(i, self._frames[i]) if i in self._frames else None
            values = (steps[i].stats.get(name) for name in names)
            rows.append((cue, [str(i), *map(self._cell, [steps[i].phase, *values])]))
        headers = [words("report.steps.step"), words("report.steps.phase")]
        return Steps(
            headers + [self._cell(name).replace("_", " ") for name in names], rows, len(steps)
        )

    def _cell(self, value: Any) -> str:
        if isinstance(value, Real):
            return self._words.number(value, 6)
        return "" if value is None else str(value)[:_LONGEST_CELL]

    def _step_cue(self, step: int, frame: int) -> Cue:
        """A step is counted as the picture and the charts count it: by rounds, say, or merges."""
        words, phase = self._words, self._cell(self._film.run.steps[step].phase)
        if step not in self._counts:
            return self._cue(words("report.film.step", step=str(step), phase=phase), frame)
        axis, x = self._counts[step]
        text = words("report.film.counted", axis=capitalized(axis), x=int(x), phase=phase)
        return self._cue(text, frame)

    def _cue(self, text: str, frame: int) -> Cue:
        # The middle of the frame, so that a browser's rounding cannot land on the one before.
        minutes, seconds = divmod(frame // self._film.fps, 60)
        return Cue(text, round((frame + 0.5) / self._film.fps, 4), f"{minutes}:{seconds:02}")

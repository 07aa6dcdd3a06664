"""Where the run's steps, the chapters and the captions lie in the video."""

from bisect import bisect_left
from numbers import Real
from typing import Any, NamedTuple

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
        self._frames = {stop.step: stop.frame for stop in reversed(film.timeline.stops)}
        self._shown = sorted(self._frames)

    def time_of(self, step: int) -> float | None:
        """When the film reaches this step, or the nearest one that it shows."""
        after = bisect_left(self._shown, step)
        around = self._shown[max(after - 1, 0) : after + 1]
        nearest = min(around, key=lambda shown: abs(shown - step), default=None)
        return None if nearest is None else self._cue("", self._frames[nearest]).time

    def stops(self) -> list[Cue]:
        """Where the step keys land: on the steps, and on the pauses between them."""
        timeline = self._film.timeline
        steps = {stop.frame: stop.step for stop in timeline.stops}
        frames = sorted({*steps, *(pause.frame for pause in timeline.pauses)})
        return [
            self._step_cue(steps[frame], frame)
            if frame in steps
            else self._cue(timeline.chapters[timeline.at(frame).chapter].text, frame)
            for frame in spread(frames, _MOST_STOPS)
        ]

    def chapters(self) -> list[tuple[Cue, list[Cue]]]:
        """Each chapter with its captions."""
        timeline = self._film.timeline

        def captions(chapter: Span) -> list[Cue]:
            inside = (s for s in timeline.captions if chapter.start <= s.start < chapter.end)
            return [self._cue(span.text, span.start) for span in inside]

        return [(self._cue(span.text, span.start), captions(span)) for span in timeline.chapters]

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
        phase = self._cell(self._film.run.steps[step].phase)
        return self._cue(self._words("report.film.step", step=str(step), phase=phase), frame)

    def _cue(self, text: str, frame: int) -> Cue:
        # The middle of the frame, so that a browser's rounding cannot land on the one before.
        minutes, seconds = divmod(frame // self._film.fps, 60)
        return Cue(text, round((frame + 0.5) / self._film.fps, 4), f"{minutes}:{seconds:02}")

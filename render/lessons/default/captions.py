"""Sentences about the steps of any run, from what can be measured of them."""

import math

import numpy as np

from clusterreel.render.lessons.default.analysis import Scene, stat_title
from clusterreel.render.story.kit import Chart, Lit, Run
from clusterreel.words import Phrase, Wording, Words

_LONGEST_ACTION = 70  # characters
_PLAIN_TO_SEE = ("default.moved", "default.centers_move")


class Captions:
    """It remembers what has been said, so that each caption takes up from the last."""

    def __init__(self, run: Run, chart: Chart, words: Words) -> None:
        self._run, self._words = run, words
        names = (name for step in run.steps for name in step.stats)
        self._stat = next((name for name in names if stat_title(name) == chart.title), None)
        self._reading: str | None = None
        self._value = math.nan
        self._phases: list[str] = []

    def of_step(self, before: Scene, scene: Scene) -> list[Wording]:
        """The step's own caption, or else what it does and what comes of it."""
        step, told = self._run.steps[scene.step], self._phases.copy()
        self._phases.append(step.phase)
        if step.caption:
            return [str(step.caption)]
        events = (*self._events(before, scene), *self._change(scene.step))
        # That things move goes without saying, once the step has been described.
        if step.phase in told or step.phase in self._run.algorithm.pseudocode:
            events = tuple(e for e in events if e.key not in _PLAIN_TO_SEE)
        is_last, name = scene.step == len(self._run.steps) - 1, step.phase.replace("_", " ")
        if step.phase not in told:
            key = "first" if not scene.step else "finally" if is_last else "next"
            opening = Phrase(f"default.{key}", action=self._action(step.phase))
            return [opening, *[Phrase("default.now", events=events)] * bool(events)]
        if not events:
            return [Phrase("default.quiet", action=self._action(step.phase))]
        if is_last:
            return [Phrase("default.last", number=scene.step + 1, events=events)]
        if step.phase != told[-1]:
            return [Phrase("default.back", phase=name, events=events)]
        key = ("once_more", "again", "and_again")[told.count(step.phase) % 3]
        return [Phrase(f"default.{key}", events=events)]

    def of_lapse(self, first: int, last: int) -> Phrase:
        if events := self._change(last):
            return Phrase("default.lapse_with", first=first + 1, last=last + 1, events=events)
        return Phrase("default.lapse", first=first + 1, last=last + 1)

    def _action(self, phase: str) -> Wording:
        line = self._run.algorithm.pseudocode.get(phase, "").strip().rstrip(".:")
        if 0 < len(line) <= _LONGEST_ACTION:
            return Lit(line)
        return Phrase("default.named_step", phase=Lit(phase.replace("_", " ")))

    def _events(self, before: Scene, scene: Scene) -> list[Phrase]:
        step, events = self._run.steps[scene.step], list[Phrase]()
        if scene.step != before.step + 1:
            return events
        if step.centers is not None and not np.array_equal(scene.centers, before.centers):
            key = "centers_move" if len(before.centers) else "centers_placed"
            events.append(Phrase(f"default.{key}", count=len(scene.centers)))
        if scene.xy is not before.xy and (scene.xy != before.xy).any():
            events.append(Phrase("default.moved"))
        if switched := int(np.count_nonzero(scene.clusters != before.clusters)):
            key = "joined" if (before.clusters < 0).all() else "switched"
            events.append(Phrase(f"default.{key}", count=switched))
        elif step.labels is not None and (scene.clusters >= 0).any():
            events.append(Phrase("default.settled"))
        return events

    def _change(self, step: int) -> tuple[Phrase, ...]:
        """The charted statistic, if it reads otherwise than when it was last said."""
        value = self._run.steps[step].stats.get(self._stat or "", math.nan)
        if not (self._stat and math.isfinite(value)) or self._words.number(value) == self._reading:
            return ()
        name, before = self._stat.replace("_", " "), self._reading
        key = "falls" if value < self._value else "rises"
        self._value, self._reading = value, self._words.number(value)
        if before is None:
            return (Phrase("default.stat", name=name, value=value),)
        return (Phrase(f"default.{key}", name=name, before=before, after=self._reading),)

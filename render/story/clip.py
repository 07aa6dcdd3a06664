"""A beat on frames, so timed that each step which it shows falls exactly on a frame."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from clusterreel.render.parts.motion import lerp
from clusterreel.render.story.script import Beat
from clusterreel.render.story.shot import BaseShot


@dataclass(frozen=True)
class Clip[S: BaseShot]:
    """It reaches its target on its last frame, and rests until the next clip."""

    beat: Beat
    start: int
    end: int
    before: S
    after: S

    @cached_property
    def arrivals(self) -> list[tuple[int, float]]:
        """For each of the beat's steps, its frame and the progress at which it is reached."""
        count, length = len(self.beat.steps), self.end - self.start
        shares = (number / count for number in range(1, count + 1))
        return [(min(self.start + max(round(length * t), 1), self.end) - 1, t) for t in shares]

    def progress(self, frame: int) -> float:
        if len(self.beat.steps) < 2:
            return min((frame + 1 - self.start) / (self.end - self.start), 1)
        knots = {self.start - 1: 0.0} | dict(self.arrivals)  # a frame shows its last step
        return float(np.interp(frame, list(knots), list(knots.values())))

    def shot(self, progress: float) -> S:
        if progress >= 1 or not self.beat.changes:
            return self.after
        eased = self.beat.ease(progress)
        gliding: dict[str, Any] = {
            name: self._value(name, target, eased)
            for name, target in self.beat.changes.items()
            if isinstance(target, float) and isinstance(getattr(self.before, name), float)
        }
        return replace(self.after, glide=(self.before, self.after, eased), **gliding)

    def _value(self, name: str, target: float, t: float) -> float:
        origin: float = getattr(self.before, name)
        if (count := len(self.beat.steps)) < 2:
            return lerp(origin, target, t)
        # After a dropped passage it sets out from elsewhere, and catches up by its first step.
        written: float = getattr(self.beat.written_after or self.before, name)
        value = lerp(written, target, t) + (origin - written) * max(1 - t * count, 0)
        # A stage counts its pictures in whole numbers, and 30.999999999999996 is the one before.
        return float(round(value)) if math.isclose(value, round(value), rel_tol=1e-12) else value

"""The report's charts for an algorithm that goes in rounds, from several starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.render.parts.chart import Chart
from clusterreel.words import Words


@dataclass(frozen=True)
class Rounds:
    run: Run
    words: Words
    lesson: str  # its table in the catalogue

    def say(self, key: str, **values: object) -> str:
        return self.words(f"{self.lesson}.report.{key}", **values)

    def chart(self, name: str, indices: list[int]) -> Chart:
        """A statistic of these steps, by round."""
        x_label = self.words(f"{self.lesson}.round")
        chart = Chart.of(self.run, indices, "round", name, self.say(name), x_label)
        return replace(chart, note=self.say(f"{name}_note"))

    def switches(self, phase: str) -> Chart:
        """The points that change cluster. In the first round they have none to leave."""
        return replace(self.chart("switches", self.run.find(phase)[1:]), kind="bars")

    def starts(self, ends: Sequence[float], **values: object) -> Chart:
        """Where each start ended, with a ring on the one that the film follows."""
        return Chart(
            self.say("restarts"),
            np.arange(1.0, len(ends) + 1),
            np.array(ends),
            self.say("start"),
            "dots",
            from_zero=False,
            marked=self.run.result.shown,
            note=self.say("restarts_note", **values),
        )

"""The run that a private lesson is drawn from. It holds no row, so no output can show one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clusterreel.algorithms.core.private import PrivateResult
from clusterreel.algorithms.core.run import Run
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.parts.density import Density
from clusterreel.render.parts.view import View
from clusterreel.render.story.recap import Journeys
from clusterreel.words import Words


@dataclass(frozen=True, eq=False, repr=False)
class PrivateRun(Run):
    """It has no steps: a start, a merge or a worked example would each show single rows."""

    density: Density
    journeys: Journeys

    @classmethod
    def of(cls, run: Run, settings: FilmSettings) -> Self:
        result = run.result
        assert isinstance(result, PrivateResult)
        rows = np.flatnonzero((result.clusters >= 0) | (not result.k))
        words = Words.load(settings.text, settings.noun).at_level(settings.level)
        view = View.of(run.data.subset(rows), settings, words)
        journeys = Journeys.of(result, view)
        density = Density.of(view, result.clusters[rows], journeys.places())
        sealed = result.sealed()
        return cls(run.algorithm, sealed.data, (), sealed, 0, density, journeys)

    @property
    def lesson(self) -> str:
        return "private"

    @cached_property
    def sweep(self) -> None:
        return None

    @cached_property
    def gap(self) -> None:
        return None

    @cached_property
    def stability(self) -> None:
        return None

    @cached_property
    def lopsided(self) -> None:
        return None

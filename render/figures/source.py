"""What figures are drawn from. Only those that show the film's stage need the film planned."""

from collections.abc import Callable
from functools import cached_property
from typing import Self

from clusterreel.algorithms.core.run import Run
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
lazy from clusterreel.render.film.film import Film


class Source:
    def __init__(self, run: Run, settings: FilmSettings, plan: Callable[[], Film]) -> None:
        self.run, self.settings, self._plan = run, settings, plan

    @classmethod
    def of(cls, film: Film) -> Self:
        source = cls(film.run, film.settings, lambda: film)
        source.style = film.style.on_paper()
        return source

    @property
    def film(self) -> Film:
        return self._plan()

    @cached_property
    def style(self) -> Style:
        return Style.of(self.run, self.settings).on_paper()

"""What a figure can show: a chapter's still, the result, a step or the convergence chart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from clusterreel.errors import OptionError, suggestion
from clusterreel.render.draw.marks import Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.key import with_key
from clusterreel.render.film.film import Film
from clusterreel.render.look.style import SMALL, Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.story import Picture

CONVERGENCE = "convergence"

Drawing = Callable[[Rect, Style], Sequence[Mark]]


def subjects(film: Film) -> dict[str, Drawing]:
    """Each figure that has a name, in the film's order."""
    stills = film.timeline.stills
    named = {key: _drawing(film, (film.stage, stills[key].shot)) for key in stills}
    if charts := film.section.charts:
        named[CONVERGENCE] = partial(_chart, charts[0])
    return named


def subject(film: Film, show: str) -> Drawing:
    if show.startswith("step:"):
        return _drawing(film, _picture_of_step(film, show))
    if show in film.timeline.stills and show != CONVERGENCE:  # spares making the section
        return _drawing(film, (film.stage, film.timeline.stills[show].shot))
    if show in (named := subjects(film)):
        return named[show]
    if show == CONVERGENCE:
        raise OptionError("show", "is convergence, but this run has no statistic to chart.")
    problem = f"must be {', '.join(named)} or step:N for this run, not {show!r}."
    raise OptionError("show", problem + suggestion(show, named))


def _drawing(film: Film, picture: Picture) -> Drawing:
    stage, shot = picture
    if stage.names_cover_points:
        return partial(with_key, stage, shot)
    return partial(stage.draw, shot)


def _picture_of_step(film: Film, show: str) -> Picture:
    last = len(film.run.steps) - 1
    if not re.fullmatch("step:[0-9]{1,12}", show) or (step := int(show[5:])) > last:
        raise OptionError("show", f"must be from step:0 to step:{last} for this run, not {show}.")
    shots = {stop.step: stop.shot for stop in reversed(film.timeline.stops)}
    if step in shots:
        return film.stage, shots[step]
    if picture := film.story.picture_of(step):
        return picture
    before, after = (i for i in shots if i < step), (i for i in shots if i > step)
    nearest = [i for i in (max(before, default=None), min(after, default=None)) if i is not None]
    advice = " or ".join(f"step:{i}" for i in nearest) or "result"
    raise OptionError("show", f"is {show}, which has no picture in this lesson. Try {advice}.")


def _chart(chart: Chart, rect: Rect, style: Style) -> list[Mark]:
    style = replace(style, theme=replace(style.theme, accent=style.colors[0]))
    name = Text(chart.title, rect.x + 12, rect.cy - 26, SMALL, style.theme.ink, "middle")
    name = fitted(name._replace(upright=False), rect.height - 52, style)
    return [*chart.marks(rect.trim(left=40), style), name]

"""What a figure can show: a chapter's still, the result, a step, or a chart."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from clusterreel.arrays import Ints
from clusterreel.errors import OptionError, suggestion
from clusterreel.render.charts.diagram import Diagram, Drawn, Panel, Unfit
from clusterreel.render.draw.marks import Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.plate import Plate
from clusterreel.render.figures.source import Source
from clusterreel.render.look.style import SMALL, Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.parts.text import fitted
lazy from clusterreel.render.charts.choose_k import ChooseK
lazy from clusterreel.render.charts.confusion import Matches
lazy from clusterreel.render.charts.dendrogram import NamedDendrogram
lazy from clusterreel.render.charts.heatmap import HeatMap
lazy from clusterreel.render.charts.profile import Profile
lazy from clusterreel.render.charts.silhouette import Silhouettes
lazy from clusterreel.render.charts.sizes import Sizes
lazy from clusterreel.render.charts.stability import Stabilities
lazy from clusterreel.render.figures.row_names import row_names
lazy from clusterreel.render.film.film import Film
lazy from clusterreel.render.story.scatter import ScatterStage
lazy from clusterreel.render.story.script import RESULT
lazy from clusterreel.render.story.story import Picture

CONVERGENCE = "convergence"
CHARTS: frozendict[str, Callable[[], type[Diagram]]] = frozendict(
    {  # each is loaded only when it is asked for
        "silhouette": lambda: Silhouettes,
        "choose-k": lambda: ChooseK,
        "profile": lambda: Profile,
        "heatmap": lambda: HeatMap,
        "dendrogram": lambda: NamedDendrogram,
        "sizes": lambda: Sizes,
        "confusion": lambda: Matches,
        "stability": lambda: Stabilities,
    }
)
_MOST_PANELS = 12


class Still(Panel):
    """The film's stage at one moment. Given each row's cluster, it names the rows too."""

    def __init__(self, picture: Picture, clusters: Ints | None = None) -> None:
        (self._stage, self._shot), self._clusters = picture, clusters
        self.names_in_key = self._stage.names_cover_points

    def draw(self, rect: Rect, style: Style) -> Drawn:
        marks = list(self._stage.show(self._shot, rect, style))
        if self._shot.closing or not isinstance(self._stage, ScatterStage):
            return Drawn(marks)
        plot = self._stage.last_plot(self._shot, rect, style)
        if self._clusters is not None and style.rows.names is not None:
            marks += row_names(plot, self._clusters, marks)
        return Drawn(marks, plot.rect)


@dataclass(frozen=True, eq=False)
class Convergence(Panel):
    chart: Chart

    def draw(self, rect: Rect, style: Style) -> Drawn:
        style = replace(style, theme=replace(style.theme, accent=style.colors[0]))
        name = Text(self.chart.title, rect.x + 12, rect.cy - 26, SMALL, style.theme.ink, "middle")
        name, inner = (
            fitted(name._replace(upright=False), rect.height - 52, style),
            rect.trim(left=40),
        )
        return Drawn([*self.chart.marks(inner, style), name], self.chart.area(inner, style))


def film_panels(film: Film) -> dict[str, Panel]:
    """Each of the film's own figures, in its order."""
    named: dict[str, Panel] = {key: _still(film, key) for key in film.timeline.stills}
    if charts := film.section.charts:
        named[CONVERGENCE] = Convergence(charts[0])
    return named


Drawing = Callable[[Rect, Style], list[Mark]]


def subjects(film: Film) -> dict[str, Drawing]:
    """The same, each with its key if it needs one."""

    def drawn(panel: Panel, rect: Rect, style: Style) -> list[Mark]:
        return Plate([panel], film.run.result.k).lay_out(rect, style).marks

    return {name: partial(drawn, panel) for name, panel in film_panels(film).items()}


def panels(source: Source, show: str) -> dict[str, Panel]:
    """What `--show` lists."""
    names = [show] if _is_own_chapter(source, show) else [name.strip() for name in show.split(",")]
    if len(names) > _MOST_PANELS:
        raise OptionError("show", f"lists {len(names)} panels, and the limit is {_MOST_PANELS}.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise OptionError("show", f"lists {repeated[0]!r} twice.")
    return {name: _panel(source, name) for name in names}


def _is_own_chapter(source: Source, name: str) -> bool:
    """The chapters of a user's algorithm are named by its phases, which may be any words."""
    return not source.run.algorithm.is_built_in() and name in source.film.timeline.stills


def _panel(source: Source, name: str) -> Panel:
    if name in CHARTS and not _is_own_chapter(source, name):
        try:
            return _chart(source, name)
        except Unfit as unfit:
            raise OptionError(
                "show", f"is {name}, but {unfit}. It can be {_choices(source)}."
            ) from None
    film = source.film
    if name.startswith("step:"):
        return Still(_picture_of_step(film, name))
    if name in film.timeline.stills and name != CONVERGENCE:  # spares making the section
        return _still(film, name)
    if name in (named := film_panels(film)):
        return named[name]
    if name == CONVERGENCE:
        why = "this run has no statistic to chart"
        raise OptionError("show", f"is {name}, but {why}. It can be {_choices(source)}.")
    problem = f"must be {_choices(source)} for this run, not {name!r}."
    raise OptionError("show", problem + suggestion(name, [*named, *CHARTS]))


def _still(film: Film, key: str) -> Still:
    clusters = film.run.result.clusters if key == RESULT else None
    return Still((film.stage, film.timeline.stills[key].shot), clusters)


def _chart(source: Source, name: str) -> Diagram:
    if len(source.run.algorithms) > 1:
        raise Unfit("a comparison has no one set of clusters")
    if source.run.result.is_private and name != "sizes":
        raise Unfit("that is drawn from single rows, which --private forbids")
    return CHARTS[name]().of(source.run, source.style)


def _choices(source: Source) -> str:
    names = list(film_panels(source.film))
    for name in CHARTS:
        with suppress(Unfit):
            names += [name] * bool(name not in names and _chart(source, name))
    return f"{', '.join(names)} or step:N"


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

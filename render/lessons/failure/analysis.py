"""What the film about failure shows of each run, worked out once."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.pairing import Pairing
from clusterreel.algorithms.topics.failure import EXHIBITS, KMEANS, MIXTURE, misfit
from clusterreel.arrays import Floats, Ints
from clusterreel.render.story.kit import FilmSettings, Style, View

_MOST_DRAWN = 24  # clusters that get a border or an outline


@dataclass(frozen=True, eq=False)
class Entry:
    kind: str  # of algorithm
    view: View
    links: Ints  # between near neighbours
    cut: Ints  # those of them that join two clusters
    wrong: Ints | None  # the misplaced rows, if classes are known
    counterparts: tuple[int, ...] | None
    ellipses: tuple[Floats, Floats] | None  # a mixture's means and covariances, in the view
    has_balls: bool  # k-means. The shadow of a ball is a disc, so they are true in a projection

    @property
    def has_borders(self) -> bool:
        return self.has_balls and self.view.faithful

    @property
    def faults(self) -> int:
        return len(self.cut if self.wrong is None else self.wrong)


type Analysis = dict[str, Entry]


def analyse(study: Study, settings: FilmSettings, style: Style) -> Analysis:
    if is_tour := study.result.tour:  # the limits of one plot would not suit the others
        settings = replace(settings, xlim=None, ylim=None)
    models = dict(exhibit.names for exhibit in EXHIBITS)  # whose colours each run wears
    shared: dict[int, tuple[View, Ints]] = {}
    entries = {}
    for name, run in zip(study.names, study.runs, strict=True):
        if (key := id(run.data)) not in shared:
            shared[key] = View.of(run.data, settings, style.words), misfit.links_of(run.data)
        (view, links), result, kind = shared[key], run.result, name.rpartition("_")[2]
        model = study[models.get(name, name) if is_tour else study.result.lead].result
        is_drawn = view.kind != "line" and result.k <= _MOST_DRAWN
        entries[name] = Entry(
            kind,
            view,
            links,
            links[misfit.is_cut(links, result)],
            misfit.misplaced(result),
            None if model is result else Pairing.of(result.clusters, model.clusters).counterparts,
            _ellipses(run, view) if kind == MIXTURE and is_drawn else None,
            kind == KMEANS and is_drawn and result.k > 1,
        )
    return entries


def _ellipses(run: Run, view: View) -> tuple[Floats, Floats] | None:
    result = run.result
    if not may_show(Statistic.SPREAD, int(result.sizes.min()), run.data):
        return None
    [step] = run.states(run.find("start", "maximize")[-1:]).values()
    assert step.centers is not None
    order = np.argsort(result.numbering)[-result.k :]
    shadows = np.einsum("ia,kij,jb->kab", view.basis, step.state["covariances"][order], view.basis)
    return view.project(step.centers[order]), shadows

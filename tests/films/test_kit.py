"""A lesson of the user's own, written as the architecture page says."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from films.support import assert_well_laid_out, captions, film_of

import clusterreel as cr
from clusterreel.render.draw.marks import Text, flatten
from clusterreel.render.parts.camera import closer
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.pose import towards
from clusterreel.render.story import kit


@dataclass(frozen=True)
class Shot(kit.BaseShot):
    split: float = 0.0


@dataclass(frozen=True, eq=False)
class Analysis(kit.BaseAnalysis):
    clusters: np.ndarray


class Stage(kit.ScatterStage):
    def layers(self, shot, plot):
        shown = self.analysis.clusters if shot.split > 0.5 else self.analysis.clusters * 0 - 1
        return [plot.dots(plot.style.table, plot.style.pick(shown))]

    def names(self, shot, plot):
        xy = plot.to_screen(plot.view.middles(self.analysis.clusters))
        return kit.Names(xy, range(len(xy)), shot.split)

    def reading(self, shot, rect, style):
        return kit.Reading(
            kit.Chart("Sides", np.arange(2.0), np.arange(1.0, 3), "step"), shot.split
        )


class Narrator(kit.Narrator):
    lesson = "default"

    def title(self):
        return "Halves"

    def introduce(self):
        self.script.say("Left or right?")
        self.show_data(self.analysis.view, 1)

    def explain(self):
        self.chapter("run")
        self.script.say("Split at zero.")
        with self.time_lapse():
            self.script.play(2, split=1, steps=[0])
            self.script.still()

    def conclude(self):
        self.chapter("result")
        self.say("result_sizes", count=self.result.k, sizes=self.listed_sizes())
        self.script.play(0.5, verdict=1)
        self.show_sizes(1)


def tell(run, style, settings):
    analysis = Analysis(kit.View.of(run.data, settings, style.words), run.result.clusters)
    narrator = Narrator(run, style, settings, analysis, Shot())
    return narrator.story(Stage(run, analysis), lambda: kit.Section(method=[]))


class Halves(cr.Algorithm):
    lesson = tell

    def steps(self, points):
        yield cr.Step("split", labels=(points[:, 0] > 0).astype(int))


@pytest.fixture(scope="module")
def film():
    points = np.random.default_rng(0).normal(size=(30, 3))
    points[:, 0] += np.repeat([-9, 9], [20, 10])
    return film_of(Halves().record(points, truth=points[:, 0] > 0))


def texts(film, still):
    marks = flatten(film.marks(film.timeline.stills[still].frame))
    return {placed.shape.text for placed in marks if isinstance(placed.shape, Text)}


def test_the_narrator_adds_how_the_data_is_shown_and_the_score(film):
    words, (_, shown, swamping, _, answer, score, *_) = film.style.words, captions(film)
    assert shown == words("film.projection_caption", count=3)
    assert swamping == words("film.swamping", name=film.run.data.columns[0])
    assert "20 and 10" in answer
    assert score == words("film.truth_exact")


def test_the_stage_adds_badges_tags_and_sizes(film):
    words = film.style.words
    assert not {"A", "B", words("film.time_lapse")} & texts(film, "data")
    assert {"A", "B", "Sides", words("film.time_lapse")} <= texts(film, "run")
    assert {"20", "10", words("film.converged")} <= texts(film, "result")
    assert "Sides" not in texts(film, "result")
    assert_well_laid_out(film)


def test_the_stage_travels_without_the_run(film):
    assert b"core.run" in pickle.dumps(film.run)
    assert b"core.run" not in pickle.dumps(film.stage)


@pytest.mark.parametrize("t", [0.3, 1])
def test_a_moving_plot_still_maps_the_view_onto_its_points(film, t):
    view = film.stage.analysis.view
    plot, small = (Plot(view, kit.Rect(0, 0, 900, h), film.style) for h in (700, 300))
    for moved in (towards(plot, small, t), closer(plot, plot.view.xy[:2], plot.rect, t, 6)):
        assert not np.allclose(moved.xy, plot.xy)
        assert moved.to_screen(view.xy) == pytest.approx(moved.xy, abs=0.01)

"""What holds of every topic's film. A new topic is found, and tested here, by its name."""

from functools import cache

import numpy as np
import pytest
from films.support import (
    SHAPES,
    assert_fit_for_a_page,
    assert_no_jumps,
    assert_well_laid_out,
    assert_well_paced,
    captions,
    film_of,
)

import clusterreel as cr
from clusterreel.algorithms.core.loading import topic_names
from clusterreel.render.story.script import Priority

study = cache(cr.explain)
every_topic = pytest.mark.parametrize("topic", topic_names())


@every_topic
def test_the_film_is_legible_and_well_paced(topic):
    for size, theme in zip(SHAPES, ("dark", "light", "dark"), strict=True):
        assert_well_laid_out(film := film_of(study(topic), size=size, theme=theme, fps=10))
    assert_well_paced(film)
    assert_fit_for_a_page(film)


@every_topic
def test_nothing_jumps(topic):
    assert_no_jumps(film_of(study(topic)))


@every_topic
def test_a_short_film_keeps_its_answer(topic):
    film = film_of(study(topic), duration=30)
    shown = {span.text for span in film.timeline.captions}
    answers = [p for p in film.story.script.passages if p.priority == Priority.ANSWER and p.caption]
    assert answers and all({p.caption, p.short} & shown for p in answers)
    assert len(shown) >= 5


@every_topic
def test_intro_has_no_unshown_terms(topic):
    said = " ".join(captions(film_of(study(topic), level="intro"))).lower()
    assert not [term for term in ("deviation", "inertia", "variance", "logarithm") if term in said]


@every_topic
@pytest.mark.parametrize("shape", [(1, 2), (5, 1), (40, 2), (60, 7)])
def test_any_table_makes_a_film(topic, shape):
    values = np.random.default_rng(0).normal(size=shape) * np.geomspace(1, 50, shape[1])
    film = film_of(cr.explain(topic, values), fps=4)
    assert_well_laid_out(film)
    assert film.section.headline


def test_scaling_owns_up_to_the_steps_before_it():
    film = film_of(cr.explain("scaling", log="all"))
    keys = [s.key for passage in film.story.script.passages for s in passage.sentences]
    assert "preparation.say.logged" in keys and "film.standardized" not in keys


def test_the_rows_that_are_ringed_are_those_that_change_colour():
    film = film_of(study("scaling"))
    pairing, (before, after) = film.stage.analysis.pairing, study("scaling").runs
    worn = np.array(pairing.counterparts)[before.result.clusters]
    assert pairing.moved.tolist() == np.flatnonzero(worn != after.result.clusters).tolist()
    assert len(pairing.moved) > 0.2 * len(worn)


@pytest.mark.parametrize(("data", "k"), [("clumps", 5), ("blobs", 3), ("uniform", None)])
def test_choose_k_finds_what_the_set_was_made_with(data, k):
    result = cr.explain("choose-k", data, n=200, data_seed=3, k_range=(1, 7)).result
    assert result.chosen_k == result.gap["k"] == k and result.k == (k or 1)


def test_the_default_starts_make_their_point():
    analysis = film_of(study("starts")).stage.analysis
    assert analysis.waste and analysis.reached("random") < 0.7 * analysis.reached("kmeans++")


def test_the_heading_says_that_the_columns_were_scaled():
    film = film_of(cr.explain("choose-k", n=60, k_range=(1, 3), scale="standard"))
    assert "standardised" in film.facts


def test_a_built_in_set_with_units_has_axes_and_a_warning_in_any_lesson():
    film = film_of(cr.KMeans().record("customers"))
    assert film.stage.analysis.view.labelled and "widest range" in " ".join(captions(film))

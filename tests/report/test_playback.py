"""Wherever the page stops the video, the number, the chart and the picture agree."""

from functools import cache

import pytest
from report.support import flagship

import clusterreel as cr
from clusterreel.render.draw.marks import Text, flatten
from clusterreel.render.report.playback import Playback
from clusterreel.render.report.plots import plot_of

LESSONS = ["KMeans", "Spectral", "Ckmeans", "DBSCAN", "HDBSCAN", "GaussianMixture", "Hierarchical"]


@cache
def film_of(name, duration=None):
    return cr.Lesson(flagship(name).run, size=(320, 180), duration=duration).film


def frame_of(time, film):
    return int(time * film.fps)


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.parametrize("duration", [None, 20])
def test_the_frame_at_each_stop_is_that_steps_picture(name, duration):
    film = film_of(name, duration)
    playback, timeline = Playback(film), film.timeline
    keyed = {cue.time for cue in playback.stops()}
    for stop in timeline.stops:
        time = playback.time_of(stop.step)
        if time is None:  # only a hurried film has a step that lasts less than a frame
            assert duration and sum(abs(s.frame - stop.frame) <= 1 for s in timeline.stops) > 1
            continue
        now = timeline.at(frame_of(time, film))
        assert time in keyed
        assert now.shot == stop.shot
        assert now.caption_alpha == 1 or not now.caption


@pytest.mark.parametrize("duration", [None, 20])
def test_the_picture_the_readout_and_the_chart_give_one_number(duration):
    """The oracle is the run: the film's panel must print the solver's own count and estimate."""
    film = film_of("Spectral", duration)
    playback, words = Playback(film), film.style.words
    readouts = {cue.time: cue.text for cue in playback.stops()}
    steps = {playback.time_of(index): step for index, step in enumerate(film.run.steps)}
    targets = plot_of(film.section.charts[0], film.style, playback.time_of).targets
    timed = [target for target in targets if target.time]
    assert len(timed) > 50
    for target in timed:
        stats = steps[target.time].stats
        count = f"step {stats['step']:,}"
        shot = film.timeline.shot(frame_of(target.time, film))
        marks = flatten(film.stage.panel(shot, film.layout.panel, film.style))
        texts = [each.shape.text for each in marks if isinstance(each.shape, Text)]
        assert any(text.endswith(count) for text in texts)
        assert words.number(stats["eigenvalue"], 2) in texts
        assert target.label.lower().startswith(f"{count}:")
        assert readouts[target.time].lower().startswith(f"{count}:")


@pytest.mark.parametrize("name", sorted({*LESSONS} - {"Spectral"}))
def test_a_short_run_skips_no_step(name):
    film = film_of(name)
    playback = Playback(film)
    assert [step for step in range(len(film.run.steps)) if not playback.time_of(step)] == []


def test_a_value_that_the_film_passes_over_seeks_nowhere():
    film = film_of("Spectral")
    playback, shown = Playback(film), {stop.step for stop in film.timeline.stops}
    assert len(shown) < len(film.run.steps)
    assert {i for i in range(len(film.run.steps)) if playback.time_of(i)} == shown
    assert len(playback.steps().rows) <= 60


@pytest.mark.parametrize("name", LESSONS)
def test_a_chapter_or_a_sentence_begins_where_its_caption_can_be_read(name):
    film = film_of(name)
    for index, (chapter, captions) in enumerate(Playback(film).chapters()):
        for cue in chapter, *captions:
            now = film.timeline.at(frame_of(cue.time, film))
            assert now.chapter == index and (now.caption_alpha == 1 or not now.caption)
            assert cue is chapter or now.caption == cue.text


def test_the_step_keys_also_land_on_pauses():
    comparison = cr.Lesson(cr.compare(["kmeans", "dbscan"], "moons", n=80))
    for film in film_of("Ckmeans"), comparison.film:
        frames = [frame_of(cue.time, film) for cue in Playback(film).stops()]
        rests = (*film.timeline.stops, *film.timeline.pauses)
        assert frames == sorted({rest.frame for rest in rests})
        assert len(frames) >= len(film.timeline.stops) + 5

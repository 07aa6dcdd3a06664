"""A script laid out on frames."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from clusterreel.render.story.kit import BaseShot, linear
from clusterreel.render.story.script import Script
from clusterreel.render.story.timeline import Timeline

FPS = 10


@dataclass(frozen=True)
class Shot(BaseShot):
    x: float = 0.0
    name: str = "first"


def script():
    """Its beats take 10 s each and outlast their captions, so none is paced: 400 frames."""
    script = Script(Shot())
    script.chapter("one", "One")
    script.say("Out")
    script.light(0)
    script.play(10, x=100, ease=linear, steps=[4, 5])
    script.still()
    script.wait(10)
    script.pause()
    script.chapter("two", "Two")
    script.say("Back")
    script.light(1, 2)
    script.play(10, x=0, name="second")
    script.result()
    script.light()
    script.play(10, sizes=1)
    return script


@pytest.fixture(scope="module")
def timeline():
    return Timeline(script(), FPS)


def test_chapters_and_captions_cover_the_frames_and_the_final_hold(timeline):
    assert timeline.frames == 420
    assert timeline.chapters == (("one", "One", 0, 200), ("two", "Two", 200, 420))
    assert timeline.captions == (("one", "Out", 0, 200), ("two", "Back", 200, 420))


def test_a_float_glides_to_its_target_on_the_last_frame_of_its_beat(timeline):
    xs = np.array([timeline.shot(frame).x for frame in range(300)])
    assert xs[:100] == pytest.approx(np.arange(1, 101))
    assert (xs[100:200] == 100).all()
    t = np.arange(1, 101) / 100
    assert xs[200:] == pytest.approx(100 * (1 - 3 * t**2 + 2 * t**3))


def test_any_other_field_switches_as_its_beat_begins(timeline):
    assert [timeline.shot(frame).name for frame in (199, 200)] == ["first", "second"]


def test_steps_stop_at_even_intervals_with_their_exact_shots(timeline):
    assert timeline.stops == ((49, 4, Shot(x=50)), (99, 5, Shot(x=100)))
    assert [pause.frame for pause in timeline.pauses] == [197]  # before the caption fades


def test_a_still_is_taken_where_it_is_marked_or_else_at_the_chapters_end(timeline):
    frames = {key: still.frame for key, still in timeline.stills.items()}
    assert frames == {"one": 99, "two": 399, "result": 299}
    assert all(still.shot == timeline.shot(still.frame) for still in timeline.stills.values())


def test_a_caption_fades_at_each_end_but_the_films(timeline):
    alphas = [timeline.at(frame).caption_alpha for frame in (0, 1, 198, 199, 200, 419)]
    assert [alpha == 1 for alpha in alphas] == [False, True, True, False, False, True]


def test_the_light_glides_between_lines_and_fades_where_it_is(timeline):
    assert timeline.at(50).light == (0, 0, 1)
    assert 0 < timeline.at(200).light.first < 1
    assert timeline.at(250).light == (1, 2, 1)
    assert timeline.at(350).light == (1, 2, 0)


def test_the_rail_rests_while_the_stage_does(timeline):
    assert [timeline.at(frame).progress for frame in (49, 99, 150, 299)] == [0.5, 1, 1, 0.5]


def test_a_moment_depends_on_its_frame_alone(timeline):
    sent = pickle.loads(pickle.dumps(timeline))
    backwards = [sent.at(frame) for frame in reversed(range(sent.frames))]
    assert backwards[::-1] == [timeline.at(frame) for frame in range(timeline.frames)]


@pytest.mark.parametrize(
    ("fps", "duration", "frames"), [(1, 1, 1), (1, 3, 3), (24, 7.3, 175), (30, 100, 3000)]
)
def test_a_duration_is_met_to_the_frame_and_ends_on_the_last_shot(fps, duration, frames):
    timeline = Timeline(script(), fps, duration)
    assert timeline.frames == timeline.chapters[-1].end == frames
    assert timeline.at(frames - 1).shot == Shot(name="second", sizes=1)
    assert [stop.shot.x for stop in timeline.stops] == [50, 100]


def test_the_silent_script_has_only_the_action_up_to_the_result():
    silent = script().silent_until_result()
    assert [[beat.seconds for beat in p.beats] for p in silent.passages] == [[10, 0], [10]]
    assert Timeline(silent, FPS).captions == ()


def test_a_field_that_the_shot_lacks_is_refused():
    with pytest.raises(AttributeError, match="speed"):
        script().play(1, speed=1)

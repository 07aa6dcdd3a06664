"""Giving a script its length."""

import numpy as np
import pytest

from clusterreel.render.story.pacing import FINAL_HOLD, pace, reading_time
from clusterreel.render.story.script import Beat, Passage, Priority

THREE_SECONDS = "x" * 39


def passage(seconds, caption="", priority=Priority.NORMAL, optional=False):
    return Passage("chapter", caption, priority, optional, [Beat(seconds, {"appear": 1.0})])


def length(paced):
    return sum(sum(part.seconds) + part.hold for part in paced)


def random_passages(seed):
    rng = np.random.default_rng(seed)

    def beat():
        return Beat(rng.uniform(0.1, 3), {"appear": 1.0} if rng.random() < 0.8 else {})

    return [
        Passage(
            "chapter",
            "x" * rng.integers(140),
            Priority(rng.integers(4)),
            bool(i and rng.random() < 0.3),
            [beat() for _ in range(rng.integers(not i, 4))],
        )
        for i in range(rng.integers(1, 20))
    ]


def test_a_caption_takes_a_second_for_15_characters_and_a_glance():
    assert reading_time("") == 0
    assert reading_time("Hi") == 1.5
    assert reading_time(THREE_SECONDS) == pytest.approx(3)


def test_a_natural_film_is_as_long_as_its_motion_or_its_captions():
    paced = pace([passage(40, "Short"), passage(1, THREE_SECONDS)], None)
    assert [length([part]) for part in paced] == pytest.approx([40, 3 + FINAL_HOLD])
    assert all(part.caption for part in paced)


def test_motion_slows_to_fill_most_of_its_captions_time():
    first, _ = pace([passage(1, THREE_SECONDS), passage(40)], None)
    assert first.seconds == pytest.approx([2.55])
    assert first.hold == pytest.approx(0.45)


@pytest.mark.parametrize(("seconds", "expected"), [(5, 30), (200, 202)])
def test_a_natural_length_is_30_seconds_or_as_long_as_the_story(seconds, expected):
    assert length(pace([passage(seconds)], None)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("duration", "kept"), [(5, {3}), (8, {3, 2}), (11, {3, 2, 1}), (14, {3, 2, 1, 0})]
)
def test_a_short_film_gives_up_captions_from_the_least_priority(duration, kept):
    passages = [passage(1, THREE_SECONDS, Priority(rank)) for rank in (1, 3, 0, 2)]
    paced = pace(passages, duration)
    assert {part.passage.priority for part in paced if part.caption} == kept
    assert len(paced) == 4


def test_motion_hurries_before_a_caption_goes():
    paced = pace([passage(10, THREE_SECONDS), passage(10, THREE_SECONDS)], 10)
    assert all(part.caption and sum(part.seconds) < 5 for part in paced)


def test_an_optional_passage_goes_with_its_caption():
    answer = passage(1, THREE_SECONDS, Priority.ANSWER)
    passages = [answer, passage(1, THREE_SECONDS, optional=True)]
    assert [part.passage for part in pace(passages, 5)] == [answer]
    assert [part.passage for part in pace(passages, 9)] == passages


@pytest.mark.parametrize("duration", [1, 7.5, 30, 300])
def test_any_script_meets_its_duration_with_time_to_read_what_it_shows(duration):
    for seed in range(40):
        passages = random_passages(seed)
        paced = pace(passages, duration)
        assert length(paced) == pytest.approx(duration), seed
        required = [p for p in passages if not p.optional]
        assert [part.passage for part in paced if not part.passage.optional] == required
        for part in paced:
            assert min([part.hold, *part.seconds]) >= 0
            assert length([part]) >= reading_time(part.caption) - 1e-9

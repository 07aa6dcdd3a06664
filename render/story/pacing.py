"""Giving a script its length: which captions stay, and how long each beat takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from clusterreel.render.story.script import RESULT, Passage, Priority

CHARACTERS_A_SECOND = 15
SHORTEST = 30.0  # seconds, of a natural length
FINAL_HOLD = 2.0

_GLANCE = 0.4  # to find a new caption, and for it to fade in and out
_BRISK = 0.4  # captions are dropped before beats take less than this share of their time
_SLOWEST = 2.6  # how far motion stretches to fill the time of its caption; twice that to fill half
_MOVING = 0.85  # and the share of that time that it may fill


@dataclass(frozen=True)
class Paced:
    passage: Passage
    caption: str  # the passage's, its short form, or none
    seconds: list[float]  # of each beat
    hold: float


def reading_time(caption: str) -> float:
    return max(len(caption) / CHARACTERS_A_SECOND + _GLANCE, 1.5) if caption else 0.0


def pace(passages: Sequence[Passage], duration: float | None) -> list[Paced]:
    """Fit the passages to the duration, or to their natural length."""
    everything = {i: passage.caption for i, passage in enumerate(passages)}
    natural = _length(passages, everything, 1) + FINAL_HOLD
    duration = duration or max(natural, SHORTEST)
    final_hold = min(FINAL_HOLD, duration / 15) if duration < natural else FINAL_HOLD
    room = duration - final_hold
    if duration >= natural:
        kept, speed, stretch = everything, 1.0, room / (natural - FINAL_HOLD)
    else:
        kept = _captions_that_fit(passages, room)
        speed, stretch = _share_that_fills(passages, kept, room), 1.0
    shown = [(i, p) for i, p in enumerate(passages) if i in kept or not p.optional]
    return [
        _spread(passage, kept.get(i), speed, stretch, final_hold if i == shown[-1][0] else 0)
        for i, passage in shown
    ]


def _time(passage: Passage, caption: str | None, share: float) -> float:
    motion = share * sum(beat.seconds for beat in passage.beats)
    if caption is not None:
        return max(motion, reading_time(caption))
    return 0 if passage.optional else motion


def _length(passages: Sequence[Passage], kept: Mapping[int, str], share: float) -> float:
    return sum(_time(passage, kept.get(i), share) for i, passage in enumerate(passages))


def _captions_that_fit(passages: Sequence[Passage], room: float) -> dict[int, str]:
    """The answer, then the story in short forms, then the rest. Whole forms come before detail."""
    units: list[list[int]] = []
    for i, passage in enumerate(passages):
        units.append([*units.pop(), i] if passage.tied else [i])
    results = (i for i, p in enumerate(passages) if any(RESULT in beat.stills for beat in p.beats))
    offers, result = [], next(results, len(passages))
    # Of what follows the result, only the first verdict, in short, may crowd the story out.
    verdict = next((u for u in units if u[0] > result and passages[u[0]].short), None)
    for unit in units:
        priority, is_essential = passages[unit[0]].priority, bool(passages[unit[0]].short)
        rank: float = max(priority, Priority.KEY) + 0.5 if is_essential else priority
        if unit[0] > result and unit is not verdict:
            rank = min(rank, Priority.KEY + (0.5 if is_essential else 0.25))
        offers.append((rank, {i: passages[i].short or passages[i].caption for i in unit}))
        if is_essential:
            offers.append((Priority.NORMAL - 0.5, {i: passages[i].caption for i in unit}))
    kept: dict[int, str] = {}
    for rank, offer in sorted(offers, key=lambda offer: -offer[0]):
        # The story may hurry the motion more, and its first caption most, to give at least that.
        hurry = 3 if not kept else 2 if rank > Priority.KEY else 1
        if _length(passages, kept | offer, _BRISK / hurry) <= room:
            kept |= offer
    return kept


def _share_that_fills(passages: Sequence[Passage], kept: Mapping[int, str], room: float) -> float:
    low, high = 0.0, 16.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _length(passages, kept, middle) <= room else (low, middle)
    return low


def _spread(
    passage: Passage, caption: str | None, share: float, stretch: float, extra: float
) -> Paced:
    total = _time(passage, caption, share)
    moving = sum(beat.seconds for beat in passage.beats if beat.changes)
    waiting = sum(beat.seconds for beat in passage.beats if not beat.changes)
    slowed = share
    if moving:
        slowest = max(_SLOWEST, min(total / 2 / moving, 2 * _SLOWEST))
        slowed = min((_MOVING * total - waiting * share) / moving, slowest)
    seconds = [
        beat.seconds * stretch * (max(slowed, share) if beat.changes else share)
        for beat in passage.beats
    ]
    return Paced(passage, caption or "", seconds, max(total * stretch - sum(seconds), 0) + extra)
